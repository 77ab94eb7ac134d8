import pickle

import pytest
from samples import assert_same

import transect as ts

DISC = "if(hypot(x-200, y-150) < 120, -1, 1)"
GRID = {"bounds": (0, 0, 400, 300), "cell": 10}


@pytest.mark.parametrize(("refine", "area"), [(0, 43_650.0), (2, 45_028.1), (4, 45_189.3)])
def test_known_areas(refine, area):
    assert ts.areas(ts.trace(DISC, refine=refine, **GRID)) == pytest.approx([area], abs=0.1)


def test_a_function_gives_the_bytes_of_its_expression():
    options = {"bounds": [0, 0, 400, 300], "cell": (2, 3), "subdivide": 1}
    found = ts.trace(lambda x, y: (x - 99) * (x - 99) + y * y - 8000, **options)
    assert len(found) == 1
    assert_same(found, ts.trace("(x-99)*(x-99) + y*y - 8000", **options))


def test_what_a_function_raises_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        ts.trace(lambda x, y: 1 / 0, bounds=(0, 0, 400, 300), cell=1)
    with pytest.raises(ts.InvalidInput, match="shape"):
        ts.trace(lambda x, y: x[:1], **GRID)


def test_one_tile_can_be_traced_alone():
    whole = ts.trace(DISC, tile=10, **GRID)
    alone = ts.trace(DISC, tile=10, only_tile=(2, 1), **GRID)
    assert {name: list(x) for name, x in alone.columns().items()} == {"tile_x": [2], "tile_y": [1]}
    assert_same(alone, whole.take((whole.tile == (2, 1)).all(axis=1)))


def test_simplified_tiles_keep_their_seams():
    tiles = ts.simplify(ts.trace(DISC, tile=20, **GRID), 30)
    assert isinstance(tiles, ts.Region)
    assert all([200, 200] in tiles.take([i]).coords.tolist() for i in range(4))


def test_an_expression_can_be_called_and_pickled():
    expression = pickle.loads(pickle.dumps(ts.Expression("x - 2*y")))
    assert expression([[1], [2]], [0, 1]).tolist() == [[1, -1], [2, 0]]
    assert expression(5, 1) == 3


@pytest.mark.parametrize("text", ["x + * y", "x + é"])
def test_a_syntax_error_has_a_column(text):
    with pytest.raises(ts.ExpressionError, match="column 5") as caught:
        ts.trace(text, **GRID)
    assert pickle.loads(pickle.dumps(caught.value)).column == 5


def test_a_bad_grid_is_refused():
    with pytest.raises(ts.InvalidInput, match="bounds has 3 numbers"):
        ts.trace("x", bounds=(0, 0, 1), cell=1)
    with pytest.raises(ts.InvalidInput, match="cell"):
        ts.trace("x", bounds=(0, 0, 1, 1), cell=0)
