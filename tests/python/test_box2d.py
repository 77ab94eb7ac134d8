"""Baked sprites in Box2D 3 itself."""

import numpy as np
import pytest

import transect as ts


@pytest.mark.parametrize("scale", [1, 1 / 32, 0.01])
@pytest.mark.parametrize("name", ["horse", "tree", "walker"])
def test_every_piece_of_a_real_sprite_loads_whole(shared, name, scale):
    box2d = pytest.importorskip("box2d._box2d")
    image = pytest.importorskip("PIL.Image").open(shared / "data" / "sprites" / f"{name}.png")
    channel = "dark" if name == "horse" else "alpha"
    baked = ts.bake(np.asarray(image.convert("RGBA")), channel=channel, scale=scale)
    for i in range(len(baked.pieces)):
        corners = baked.pieces[i][0][:-1].tolist()
        hull = box2d.lib.b2ComputeHull(box2d.ffi.new("b2Vec2[]", corners), len(corners))
        assert hull.count == len(corners)
    assert baked.bodies.sliver_area[0] < 0.01 * baked.bodies.area[0]
