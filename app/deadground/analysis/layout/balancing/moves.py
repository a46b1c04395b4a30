"""Moves of terrain, and the map after them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from shapely.geometry.base import BaseGeometry

from deadground.analysis.layout.assemblies import TerrainAssembly, moved_shape
from deadground.analysis.layout.inches import corners_of, is_whole, shifts_to_whole
from deadground.analysis.layout.spots import contours_under, spots_still_true
from deadground.analysis.sampling.survey import Survey
from deadground.caching import cached_property
from deadground.model.board import Board
from deadground.model.edits.transforms import Affine, transformed, turn
from deadground.model.geometry import bearing_to
from deadground.model.terrain.pieces import Piece
from deadground.text.compass import compass_point


@dataclass(frozen=True, eq=False)
class TerrainMove:
    """An assembly turned clockwise about its centre, and then shifted."""

    assembly: TerrainAssembly
    dx: float
    dy: float
    degrees: float = 0

    @cached_property
    def affine(self) -> Affine:
        turned = turn(self.degrees, self.assembly.centre)
        return turned._replace(dx=turned.dx + self.dx, dy=turned.dy + self.dy)

    @cached_property
    def pieces(self) -> list[Piece]:
        return [transformed(piece, self.affine) for piece in self.assembly.pieces]

    @cached_property
    def shape(self) -> BaseGeometry:
        return moved_shape(self.assembly.shape, self.affine)

    def effort(self, board: Board) -> float:
        """Lifting a piece at all counts as much as carrying it a quarter of the table."""
        return 1 + 4 * math.hypot(self.dx, self.dy) / min(board.size) + abs(self.degrees) / 360

    def words(self, board: Board) -> str:
        """Such as `Mill hill, with 2 more: 4" north-east, turned 15° clockwise`."""
        others = len(self.assembly.pieces) - 1
        way = compass_point(bearing_to((0, 0), (self.dx, self.dy)))
        steps = [f"{board.scale.roughly(math.hypot(self.dx, self.dy))} {way}"] if self.dx or self.dy else []
        if self.degrees:
            steps.append(
                f"turned {abs(self.degrees):g}° {'clockwise' if self.degrees > 0 else 'anticlockwise'}"
            )
        main = self.assembly.main
        name = main.name or f"{main.type.name} ({main.id})"
        return f"{name}{f', with {others} more' if others else ''}: {', '.join(steps)}"


Moves = dict[TerrainAssembly, TerrainMove]


def measurable(assembly: TerrainAssembly, shift: Sequence[float], degrees: float, inch: float) -> TerrainMove:
    """A move of whole inches, or one that leaves on whole inches a corner that was on them."""
    dx, dy = (round(metres / inch) * inch for metres in shift)
    move = TerrainMove(assembly, dx, dy, degrees)
    if degrees and is_whole(corner := corners_of(assembly.main, inch)[0], inch):
        across, down = shifts_to_whole(move.affine.point(corner), inch)[0].tolist()
        return TerrainMove(assembly, dx + across, dy + down, degrees)
    return move


def with_pieces_moved(board: Board, moves: Iterable[TerrainMove]) -> Board:
    return board.replacing([piece for move in moves for piece in move.pieces])


def after_moves(board: Board, moves: Iterable[TerrainMove]) -> Board:
    """A hill takes its spot heights with it, and buries those that it lands on."""
    moves = list(moves)
    moved = with_pieces_moved(board, moves)
    spots = board.spot_heights
    affines = {piece.id: move.affine for move in moves for piece in move.pieces if piece.is_contour}
    if not (spots and affines):
        return moved
    carried = {
        spot.at: spot.replace(at=affines[under.id].point(spot.at))
        for spot, under in zip(spots, contours_under(spots, board.terrain), strict=True)
        if under and under.id in affines
    }
    left = (spot for spot in spots_still_true(board, moved) if spot.at not in carried)
    return moved.replace(spot_heights=(*carried.values(), *left))


def survey_after(survey: Survey, moves: Iterable[TerrainMove]) -> Survey:
    return Survey(after_moves(survey.game, moves), survey.rules, survey.turn)


def lesser(move: TerrainMove, inch: float) -> Sequence[TerrainMove]:
    """From the least, and none too short to measure."""
    shares = [share for share in (0.25, 0.5, 0.75) if share * math.hypot(move.dx, move.dy) >= inch]
    steps = [(share, degrees) for share in (*shares, 1) for degrees in dict.fromkeys((0, move.degrees))]
    return [
        measurable(move.assembly, (move.dx * share, move.dy * share), degrees, inch)
        for share, degrees in steps[:-1]
    ]
