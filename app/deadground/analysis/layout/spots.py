"""Keeps a map's spot heights and surveys true while its hills are moved, redrawn or added to."""

from collections.abc import Iterable, Sequence

import numpy as np
import shapely

from deadground.model.board import Board
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.spot_heights import SpotHeight
from deadground.model.terrain.surveyed import SurveyedGround


def contours_under(spots: Sequence[SpotHeight], terrain: Iterable[Piece]) -> list[Piece | None]:
    """For each spot, the contour that sets the level there. A hill wins over a hollow."""
    under: list[Piece | None] = [None] * len(spots)
    if spots:
        places = shapely.STRtree(np.asarray(shapely.points([spot.at for spot in spots])))
        contours = (piece for piece in terrain if piece.is_contour)
        for piece in sorted(contours, key=lambda piece: (piece.level >= 0, abs(piece.level))):
            for number in places.query(piece.shape, "intersects").tolist():
                under[number] = piece
    return under


def spots_still_true(before: Board, after: Board, *, is_renumbered: bool = False) -> tuple[SpotHeight, ...]:
    """Those where the level is as it was. Once levels are renumbered, only those on locked contours."""
    spots = before.spot_heights
    olds, news = (contours_under(spots, board.terrain) for board in (before, after))
    return tuple(
        spot
        for spot, old, new in zip(spots, olds, news, strict=True)
        if _level(old) == _level(new) and (not is_renumbered or (old and old.locked))
    )


def surveys_still_wanted(board: Board) -> tuple[SurveyedGround, ...]:
    """Once all but the locked hills are replaced, only those can still be real ground."""
    return board.surveys if any(piece.is_contour and piece.locked for piece in board.terrain) else ()


def _level(contour: Piece | None) -> int:
    return contour.level if contour else 0
