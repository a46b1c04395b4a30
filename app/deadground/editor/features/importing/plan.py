"""What the user has chosen about an import, and trying it out. Nothing here touches Qt."""

import cmath
import math
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, Self

from deadground.errors import MapError
from deadground.formats.exchange import IMPORTERS, Format, Imported, ImportOptions, import_file, importer_for
from deadground.formats.exchange.job import Fit, ImportProgress
from deadground.model.board import Board
from deadground.model.edits.naming import with_fresh_names
from deadground.model.records import Point
from deadground.model.turns.timeline import every_unit

Scaling = Literal["size", "points", "corners"]

MARKS_WANTED: dict[Scaling, int] = {"size": 0, "points": 2, "corners": 4}
_PHOTO_SIDE = 2400
# These are often so dark that dead ground would not show on them.
_BATTLE_MAP_OPACITY = 0.6
_ARMY_LISTS = ("army-list", "army-text")
_FORCES = ("roster", *_ARMY_LISTS)


@dataclass(frozen=True)
class Plan:
    """`importer` and `adds` are None until the first trial has guessed them. `marks` are in pixels."""

    path: Path
    importer: Format | None = None
    adds: bool | None = None
    options: ImportOptions = field(default_factory=ImportOptions)
    scaling: Scaling = "size"
    marks: tuple[Point, ...] = ()

    def with_options(self, **options: Any) -> Self:
        return replace(self, options=replace(self.options, **options))

    def as_kind(self, kind: str) -> Self:
        importer = next(importer for importer in IMPORTERS if importer.id == kind)
        return type(self)(self.path, importer, self.adds, ImportOptions(credit=self.options.credit))

    @property
    def unplaced(self) -> Self:
        """Without the options that choose a part of the file and put it on a table."""
        return self.with_options(crop=None, table=None, scale=None, at=None, fit=None)

    @property
    def lacks_marks(self) -> bool:
        return len(self.marks) < MARKS_WANTED[self.scaling]

    @property
    def is_complete(self) -> bool:
        return not self.lacks_marks and (self.scaling != "points" or self.options.distance is not None)

    @property
    def can_crop(self) -> bool:
        is_typed = self.options.given().keys() & {"centre", "bounds", "size"}
        return self.importer is not None and "crop" in self.importer.options and not is_typed

    @property
    def full_options(self) -> ImportOptions:
        """With the marks, once they are all there."""
        if self.scaling == "size" or not self.is_complete:
            return replace(self.options, distance=None)
        return self.with_options(**{self.scaling: sum(self.marks, ())}).options


@dataclass(frozen=True)
class Trial:
    """`whole` is the uncropped import, and `photo` a picture's small PNG and its full size, to mark on."""

    plan: Plan
    imported: Imported | None = None
    problem: str = ""
    fit: Fit | None = None
    whole: Board | None = None
    photo: tuple[bytes, tuple[int, int]] | None = None


def try_out(plan: Plan, board: Board, last: Trial | None, progress: ImportProgress) -> Trial:
    """Import by the plan, with `board` as the open map. Valid parts of the `last` trial are reused."""
    try:
        importer = plan.importer or importer_for(plan.path)
    except MapError as error:
        return Trial(plan, problem=str(error))
    plan = replace(plan, importer=importer)
    if plan.adds is None:
        return _first(plan, importer, board, progress)
    trial = Trial(plan, photo=last.photo if last else None)
    if last and (last.plan.importer, last.plan.adds) == (importer, plan.adds):
        is_same_whole = last.plan.unplaced == plan.unplaced
        trial = replace(trial, fit=last.fit, whole=last.whole if is_same_whole else None)

    def run(into: Board | None, options: ImportOptions) -> Imported:
        return import_file(plan.path, into, options, progress, kind=importer.id)

    try:
        if plan.scaling != "size" and not trial.photo:
            # Only a picture needs Pillow, which is slow to load.
            from deadground.formats.pictures.reader import preview

            trial = replace(trial, photo=preview(plan.path, _PHOTO_SIDE))
        if (plan.options.crop or (plan.options.table and plan.can_crop)) and not trial.whole:
            into = board if trial.fit and trial.fit.is_lined_up else None
            uncropped = run(into, plan.unplaced.options)
            plan = _following_turn(plan, last, uncropped.fit)
            trial = replace(
                trial,
                plan=plan,
                whole=uncropped.board,
                fit=trial.fit and replace(trial.fit, middle=uncropped.fit.middle),
            )
        imported = run(board if plan.adds else None, plan.full_options)
        if importer.id in _FORCES:
            imported = replace(imported, board=_told_apart(imported.board, board if plan.adds else None))
        whole = trial.whole
        if plan.can_crop and not whole and "crop" not in imported.fit.idle:
            is_alone = not plan.adds or imported.fit.is_lined_up
            whole = imported.board if is_alone else run(None, plan.unplaced.options).board
        if plan.options.table and plan.can_crop and imported.fit.frame:
            # The frame takes the table's shape, so that the preview shows what is kept.
            trial = replace(trial, plan=plan.with_options(crop=imported.fit.frame))
    except MapError as error:
        return replace(trial, problem=str(error))
    return replace(trial, imported=imported, fit=imported.fit, whole=whole)


def _told_apart(board: Board, before: Board | None) -> Board:
    """New units of one name are numbered, like those placed by hand. A group's models go by its name."""
    old = before or Board(size=board.size)
    new = [unit for unit in board.units if not unit.group and not old.find(unit.id)]
    return board.replacing(with_fresh_names(new, old))


def _following_turn(plan: Plan, last: Trial | None, fit: Fit) -> Plan:
    """After a change of bearing, the frame stays on the same ground."""
    if not (plan.options.crop and fit.middle and last and last.fit and last.fit.middle):
        return plan
    left, top, right, bottom = plan.options.crop
    turn = math.radians((plan.options.bearing or 0) - (last.plan.options.bearing or 0))
    centre = complex(left + right, top + bottom) / 2
    shift = (centre - complex(*last.fit.middle)) * cmath.rect(1, -turn) + complex(*fit.middle) - centre
    x = round(shift.real, 2)
    y = round(shift.imag, 2)
    return plan.with_options(crop=(left + x, top + y, right + x, bottom + y))


def _first(plan: Plan, importer: Format, board: Board, progress: ImportProgress) -> Trial:
    """A file joins the open map if it seems to belong there."""
    if board.place and "crop" in importer.options:
        joined = try_out(replace(plan, adds=True), board, None, progress)
        if joined.fit and joined.fit.is_lined_up:
            return joined
    if importer.id == "uvtt":
        plan = plan.with_options(opacity=_BATTLE_MAP_OPACITY)
    if importer.id in _ARMY_LISTS and (side := _side_awaiting_an_army(board)):
        plan = plan.with_options(side=side)
    is_bare = not (board.terrain or board.backdrop)
    adds = importer.id in _FORCES or (importer.id == "picture" and is_bare)
    return try_out(replace(plan, adds=adds), board, None, progress)


def _side_awaiting_an_army(board: Board) -> str | None:
    """The name of the first that has a zone and no units. A side of the list's own would have no zone."""
    fielded = {unit.side for unit in every_unit(board)}
    sides = (piece.side for piece in board.terrain if piece.is_zone)
    return next((board.side(side).name for side in sides if side and side not in fielded), None)
