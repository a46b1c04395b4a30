"""The table's size, scale and grid, and whether its hills slope."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from deadground.editor.widgets.dialog import Dialog
from deadground.editor.widgets.form import Field, Form, choice_field, plain_field, words_of
from deadground.editor.widgets.inputs import ChoiceBox
from deadground.editor.widgets.layouts import fill
from deadground.editor.widgets.messages import caption
from deadground.errors import MapError
from deadground.model.board import Board, GridStyle, GroundKind
from deadground.model.records import Point
from deadground.rules.parameters import nested
from deadground.rules.rulesets import checked_overrides
from deadground.text.lengths import CM_PER_INCH, LengthUnit, format_number

# Width and depth in inches, and the unit that each is usually measured in.
_PRESETS: dict[str, tuple[float, float, LengthUnit]] = {
    "6 × 4 ft": (72, 48, "inches"),
    "4 × 4 ft": (48, 48, "inches"),
    "60 × 44 in": (60, 44, "inches"),
    "44 × 30 in": (44, 30, "inches"),
    "3 × 3 ft": (36, 36, "inches"),
    "120 × 80 cm": (120 / CM_PER_INCH, 80 / CM_PER_INCH, "centimetres"),
}
_CUSTOM = "Custom"
_RELIEF = "relief.use"
NEW_BOARD_SIZE: Point = (3600, 2400)


def _sized(board: Board, width: float, depth: float) -> Board:
    return board.checked(size=(round(width, 6), round(depth, 6)))


def _preset_of(board: Board) -> str:
    width, depth = (side / board.metres_per_inch for side in board.size)
    return next(
        (name for name, size in _PRESETS.items() if abs(size[0] - width) + abs(size[1] - depth) < 0.01),
        _CUSTOM,
    )


def _with_preset(board: Board, name: str) -> Board:
    if name == _CUSTOM:
        return board
    width, depth, unit = _PRESETS[name]
    board = board if board.length_unit == "metres" else board.replace(length_unit=unit)
    return _sized(board, width * board.metres_per_inch, depth * board.metres_per_inch)


def _given(put: Callable[[Board, Any], Board]) -> Callable[[Board, Any], Board]:
    def put_unless_blank(board: Board, value: Any) -> Board:
        if value is None:
            raise MapError("must not be blank")
        return put(board, value)

    return put_unless_blank


def _with_scale(board: Board, metres_per_inch: float) -> Board:
    """The table keeps its size, so it stands for more ground or less."""
    factor = metres_per_inch / board.metres_per_inch
    return _sized(
        board.checked(metres_per_inch=metres_per_inch), board.size[0] * factor, board.size[1] * factor
    )


def _side(label: str, axis: int) -> Field:
    def shown(board: Board) -> str:
        is_metric = board.length_unit == "centimetres" or _preset_of(board).endswith("cm")
        return board.scale.show(board.size[axis], "centimetres" if is_metric else "inches", places=2)

    def put(board: Board, text: str) -> Board:
        metres = board.scale.read(text, "centimetres" if shown(board).endswith("cm") else "inches")
        return _sized(board, *((metres, board.size[1]) if axis == 0 else (board.size[0], metres)))

    return Field(
        label,
        "text",
        shown,
        _given(put),
        tip='On the table, such as 72", 6 ft or 180 cm; or on the ground, such as 3600 m',
    )


def _has_slopes(board: Board) -> bool:
    return checked_overrides(board.house_rules).get(_RELIEF) == "slopes"


def _with_slopes(board: Board, is_on: bool) -> Board:
    others = {key: value for key, value in checked_overrides(board.house_rules).items() if key != _RELIEF}
    return board.replace(house_rules=nested({**others, _RELIEF: "slopes"} if is_on else others))


_FIELDS = (
    plain_field("name", "Name", "text", default="Untitled"),
    Field("Table", "choice", _preset_of, _with_preset, [(name, name) for name in (*_PRESETS, _CUSTOM)]),
    choice_field(
        "ground", "Ground", words_of(GroundKind), tip="How the table is painted. It changes no rule"
    ),
    Field(
        "Hills",
        "choice",
        _has_slopes,
        _with_slopes,
        [(False, "Stepped, like foam layers"), (True, "Sloping between the contours")],
        tip="Sloping hills are a house rule, and sight over them goes by true heights",
    ),
    Field("Size, scale and grid", "heading"),
    _side("Width", 0),
    _side("Depth", 1),
    Field(
        "One inch stands for",
        "metres",
        lambda board: board.metres_per_inch,
        _given(_with_scale),
        tip="Ground metres",
    ),
    choice_field("length_unit", "Show lengths in", words_of(LengthUnit)),
    choice_field("grid_style", "Grid", words_of(GridStyle)),
    plain_field("grid", "Grid size", "length", tip="A square's side, or a hex from flat to flat"),
)


class TableDialog(Dialog):
    """`table` is the map as edited, without its terrain and units."""

    def __init__(self, parent: QWidget, title: str, board: Board, *, folds: bool = False) -> None:
        super().__init__(parent, title)
        self.setMinimumWidth(400)
        self.table = board.replace(terrain=(), units=())
        self.form = Form(self._apply, folds=folds)
        self._summary = caption(wraps=True)
        fill(self.column, self.form, self._summary)
        self._show()
        self.form.inputs["Name"].setFocus()
        if isinstance(sizes := self.form.inputs["Table"], ChoiceBox):
            sizes.edited.connect(self._ask_for_size)

    def _ask_for_size(self, preset: str) -> None:
        if preset == _CUSTOM:
            self.form.unfold()
            self.form.inputs["Width"].setFocus(Qt.FocusReason.TabFocusReason)

    def _apply(self, table: Board) -> None:
        self.table = table
        self._show()

    def _show(self) -> None:
        table = self.table
        self.form.display(_FIELDS, [table], table.scale)
        width, depth = (format_number(side) for side in table.size)
        unit = table.scale.table_unit
        metres = format_number(table.scale.metres_per(unit), 2)
        one = "inch" if unit == "inches" else "centimetre"
        self._summary.setText(f"That is {width} × {depth} m of ground, at {metres} m to the {one}.")

    def accept(self) -> None:
        if self.form.finish():
            super().accept()
