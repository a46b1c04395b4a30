"""Drags that move, turn and scale the selection."""

import math
from collections.abc import Callable, Hashable, Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QTransform

from deadground.checkpoints import with_checkpoints
from deadground.editor.document.document import Revision
from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.handles import Handle
from deadground.editor.scene.items import LayerPainter
from deadground.editor.scene.snapping import faced, in_line, snapped, snapped_unit, stepped
from deadground.editor.scene.unit_room import handle_places
from deadground.editor.shell.bulk import MOST_THINGS_AT_ONCE
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.base import EditDrag, offset
from deadground.editor.tools.feedback import paint_highlight, path_round
from deadground.model.board import Board, Thing
from deadground.model.edits.transforms import Affine, bounds_of, centre_of, shift, stretch, transformed, turn
from deadground.model.forces.units import Unit
from deadground.model.geometry import as_ring, bearing_to
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece
from deadground.render.primitives.viewport import Viewport
from deadground.rules.going.floors import with_footing

# In pixels.
_TURN_HANDLE = 26
_LEAST_FACTOR = 0.01
MOST_SHOWN_WHOLE = 200


def moved(thing: Thing, by: Point) -> Thing:
    """The thing, shifted. A unit's route does not move with it, but is used up: see `recording.played`."""
    if isinstance(thing, Unit):
        return thing.replace(at=shift(*by).point(thing.at))
    return transformed(thing, shift(*by))


def _changed(board: Board, things: Sequence[Thing], change: Callable[[Thing], Thing]) -> Board:
    return with_footing(board.replacing(map(change, with_checkpoints(things))), board)


def commit_changed(
    bench: Workbench,
    label: str,
    change: Callable[[Thing], Thing],
    run: Hashable = None,
    meanwhile: LayerPainter | None = None,
) -> None:
    """Move, turn or scale each selected thing, as one undo step. `change` may be run on a worker."""
    start = bench.document.start
    things = bench.view.selected

    def work() -> Revision:
        return start.edited(_changed(start.board, things, change))

    bench.bulk.run("Moving", len(things), work, partial(bench.view.push, label, run=run), meanwhile)


class Transform(EditDrag):
    """Very many things are shown only in outline until they are dropped, to keep the drag quick."""

    def __init__(self, bench: Workbench, start: Pointer) -> None:
        super().__init__(bench, start)
        self.things = bench.view.selected
        self._affine = Affine()
        pieces = bench.view.selected_terrain
        is_many = len(pieces) > MOST_SHOWN_WHOLE or len(self.things) > MOST_THINGS_AT_ONCE
        self._ghost = path_round(self.things) if is_many else None

    def affine(self, pointer: Pointer) -> Affine:
        """The transform for this pointer position. It also sets `readout`."""
        raise NotImplementedError

    def changed(self, thing: Thing, affine: Affine) -> Thing:
        return transformed(thing, affine)

    def drag(self, pointer: Pointer) -> None:
        if self._ghost is None:
            super().drag(pointer)
        else:
            self._affine = self.affine(pointer)

    def edited(self, board: Board, pointer: Pointer) -> Board:
        return _changed(board, self.things, partial(self.changed, affine=self.affine(pointer)))

    def drop(self, pointer: Pointer) -> None:
        if self._ghost is None:
            super().drop(pointer)
        else:
            self._affine = self.affine(pointer)
            change = partial(self.changed, affine=self._affine)
            commit_changed(self.bench, self.label, change, meanwhile=self.paint)

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        if self._ghost is not None:
            xx, xy, yx, yy, dx, dy = self._affine
            onto_view = QTransform(xx, yx, xy, yy, dx, dy) * viewport.transform
            paint_highlight(painter, self.view.theme, onto_view.map(self._ghost), bold=False)
        super().paint(painter, viewport)


class Move(Transform):
    """Selects what it grabs, and moves the selection. The grabbed unit, or the nearest vertex, snaps."""

    label = "Move"
    readout_offset = QPointF(14, -14)

    def __init__(self, bench: Workbench, start: Pointer, grabbed: Thing) -> None:
        view = bench.view
        # A second click on a whole squad or ruin picks out one of its parts.
        is_whole = set(view.selection) == {thing.id for thing in view.whole_of(grabbed)}
        self._clicked = [grabbed.id] if is_whole or start.alt else view.picked_with(grabbed)
        if start.alt or grabbed.id not in view.selection:
            view.select(self._clicked)
        super().__init__(bench, start)
        self._grabbed = grabbed
        self._context = bench.document.context
        self._ids = frozenset(view.selection)
        corners = grabbed.points if isinstance(grabbed, Piece) else (grabbed.at,)
        self._anchor = min(corners, key=lambda corner: math.dist(corner, start.at))

    def affine(self, pointer: Pointer) -> Affine:
        canvas = self.bench.canvas
        place = shift(*offset(self.start.at, pointer.at)).point(self._anchor)
        if pointer.shift:
            place = in_line(self._anchor, place)
        elif isinstance(self._grabbed, Piece):
            place = snapped(canvas, pointer, place, self._ids)
        elif len(self.things) == 1:
            place = snapped_unit(canvas, pointer, place, self._grabbed)
        elif (grid := self._context.grid) and not pointer.control:
            # By whole cells, so that each keeps its place in one.
            place = shift(*offset(*as_ring(grid.centred([self._anchor, place])))).point(self._anchor)
        self.readout = self._context.scale.for_play(self._context.distance(self._anchor, place))
        return shift(*offset(self._anchor, place))

    def changed(self, thing: Thing, affine: Affine) -> Thing:
        return moved(thing, (affine.dx, affine.dy))

    def click(self, pointer: Pointer) -> None:
        self.view.select(self._clicked)


class TurnHull(EditDrag):
    """The turret and the firing arc keep their bearings. The handle lies `swing` degrees off the facing."""

    label = "Turn"
    field = "facing"

    def __init__(self, bench: Workbench, start: Pointer, swing: float) -> None:
        super().__init__(bench, start)
        self._unit = bench.view.selected_units[0]
        self._swing = swing

    def edited(self, board: Board, pointer: Pointer) -> Board:
        bearing = faced(self.view, (bearing_to(self._unit.at, pointer.at) - self._swing) % 360, pointer)
        self.readout = f"{bearing:g}°"
        return board.replacing([self._unit.replace(**{self.field: bearing})])


class TurnTurret(TurnHull):
    label = "Turn turret"
    field = "turret"


def unit_handles(board: Board, unit: Unit, viewport: Viewport) -> list[Handle]:
    hint = "Drag to turn the {}. Shift turns in steps of 15°."
    hull, *turrets = handle_places(viewport, board, unit)
    return [
        Handle(hull.pos, "round", hint.format("unit"), partial(TurnHull, swing=hull.swing), hull.stem),
        *(
            Handle(pos, "diamond", hint.format("turret"), partial(TurnTurret, swing=swing), stem)
            for pos, swing, stem in turrets
        ),
    ]


class Rotate(Transform):
    label = "Rotate"

    def affine(self, pointer: Pointer) -> Affine:
        centre = centre_of(self.things)
        degrees = stepped(bearing_to(centre, pointer.at) - bearing_to(centre, self.start.at), pointer)
        self.readout = f"{(degrees + 180) % 360 - 180:g}°"
        return turn(degrees, centre)


class Resize(Transform):
    """`side` is -1, 0 or 1 across and down: which edge or corner of the box is dragged."""

    label = "Scale"

    def __init__(self, bench: Workbench, start: Pointer, side: tuple[int, int]) -> None:
        super().__init__(bench, start)
        self._side = side

    def affine(self, pointer: Pointer) -> Affine:
        left, top, right, bottom = bounds_of(self.things)
        sizes = (right - left, bottom - top)
        pulled = offset(self.start.at, pointer.at)
        across, down = (
            max(1 + side * pull / size, _LEAST_FACTOR) if size else 1
            for side, pull, size in zip(self._side, pulled, sizes, strict=True)
        )
        if pointer.shift:
            across = down = max(across, down, key=lambda factor: abs(factor - 1))
        show = self.view.board.scale.show
        self.readout = f"{show(sizes[0] * across)} × {show(sizes[1] * down)}"
        x, y = centre_of(self.things)
        return stretch(across, down, (x - self._side[0] * sizes[0] / 2, y - self._side[1] * sizes[1] / 2))


def box_handles(box: QRectF) -> list[Handle]:
    top = QPointF(box.center().x(), box.top())
    handles = [
        Handle(
            top - QPointF(0, _TURN_HANDLE),
            "round",
            "Drag to rotate. Shift turns in steps of 15°.",
            Rotate,
            top,
        )
    ]
    for across in (-1, 0, 1):
        for down in (-1, 0, 1):
            if across or down:
                at = box.center() + QPointF(across * box.width(), down * box.height()) / 2
                hint = "Drag to scale. Shift keeps the proportions."
                handles.append(Handle(at, "square", hint, partial(Resize, side=(across, down))))
    return handles
