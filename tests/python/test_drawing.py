from xml.etree import ElementTree

import numpy as np
from samples import ELL, SQUARE, hills

import transect as ts


def paths_of(shapes):
    return ElementTree.fromstring(shapes._repr_svg_()).findall("{*}path")


def test_each_shape_is_a_path():
    z = hills(30, 40)
    for shapes in (
        ts.isolines(z, [30, 60]),
        ts.isobands(z, [-np.inf, 50, np.inf]),
        ts.triangulate(ELL),
        ts.Walls(z[:, :4]),
        ts.ConvexPolygons(SQUARE),
        ts.isolines(z, 999),
    ):
        assert len(paths_of(shapes)) == len(shapes)


def test_y_points_upwards_and_holes_are_in_their_polygon_s_path():
    (path,) = paths_of(ts.Polygons.from_rings([[SQUARE[:3], [[2, 1], [3, 1], [3, 2]]]]))
    assert path.get("d") == "M0 1040 1040 1040 1040 0zM520 780 780 780 780 520z"


def test_any_coordinates_can_be_drawn():
    lines = ts.Lines([[np.nan, 0], [-1e308, 0], [1e308, 0], [np.inf, 1]], [0, 4], [np.nan])
    assert [path.get("d") for path in paths_of(lines)] == ["M0 0 1040 0"]


def test_a_large_result_is_cut_down_and_says_so():
    picture = ts.isolines(np.random.default_rng(1).random((500, 500)), 0.5)._repr_svg_()
    assert len(picture) < 1_500_000
    assert "largest of" in picture
