import pytest

from deadground.errors import MapError
from deadground.model.edits.transforms import rescaled
from tests.boards import make_board


@pytest.mark.parametrize(
    ("annotation", "message"),
    [
        ({"kind": "arow", "points": []}, 'kind: unknown word "arow"; did you mean "arrow"'),
        ({"kind": "sight", "points": ["a"]}, 'points: "sight" takes 2, not 1'),
        ({"kind": "ring", "points": ["a"]}, "radius: is missing"),
        ({"kind": "text", "points": [5, 6]}, r"points\[0\]: expected a unit's id or a point"),
    ],
)
def test_a_faulty_annotation_is_named(annotation, message):
    with pytest.raises(MapError, match=rf"annotations\[0\].*{message}"):
        make_board(annotations=[annotation])


def test_a_figure_that_names_a_missing_unit_still_loads():
    assert make_board(figures=[{"name": "Old", "units": ["gone"]}]).figures[0].units == ("gone",)


def test_scaling_a_figure_moves_every_place_in_it():
    ring = {"kind": "ring", "points": [[1, 2]], "radius": 3}
    fields = {"frame": [1, 2, 3, 4], "quarry": [5, 6], "profile": ["a", [7, 8]], "annotations": [ring]}
    figure = make_board(
        figures=[{"name": "A", "moves": {"a": {"at": [9, 10], "facing": 90}}, **fields}]
    ).figures[0]
    twice = figure.scaled(2)
    assert (twice.frame, twice.quarry, twice.profile) == ((2, 4, 6, 8), (10, 12), ("a", (14, 16)))
    assert twice.moves == {"a": {"at": (18, 20), "facing": 90}}
    assert (twice.annotations[0].points, twice.annotations[0].radius) == (((2, 4),), 6)


def test_a_figure_follows_a_renamed_unit():
    sight = {"kind": "sight", "points": ["a", "b"]}
    fields = {
        "units": ["a"],
        "quarry": "a",
        "profile": ["b", "a"],
        "moves": {"a": {}},
        "annotations": [sight],
    }
    figure = make_board(figures=[{"name": "A", **fields}]).figures[0].renaming("a", "z")
    assert (figure.units, figure.quarry, figure.profile, figure.moves) == (("z",), "z", ("b", "z"), {"z": {}})
    assert figure.annotations[0].points == ("z", "b")


def test_rescaling_a_map_takes_its_annotations_and_figures_along():
    board = make_board(
        annotations=[{"kind": "text", "points": [[1, 2]]}], figures=[{"name": "A", "frame": [1, 2, 3, 4]}]
    )
    twice = rescaled(board, 2)
    assert (twice.annotations[0].points, twice.figures[0].frame) == (((2, 4),), (2, 4, 6, 8))
