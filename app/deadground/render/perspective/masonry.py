"""Stone walls, whole and ruined."""

import math
from collections.abc import Callable, Iterator

from PySide6.QtGui import QColor

from deadground.render.perspective.surface import Patch, Surface
from deadground.render.primitives.pens import pen

# In storeys.
_COURSE = 0.085
_BAY = 1.1
_MOST_RAGGED = 0.42
# A stone's length, in courses.
_STONE = 2.1
# In painter units.
_LEAST_COURSE = 3.4
# As a share of a ruin's height: how far its broken top may stand above it.
RAGGED = 0.14
_BOARDS = QColor(139, 108, 72)


def stones_of(
    surface: Surface, course: float, top_at: Callable[[float], float], highest: float
) -> Iterator[tuple[Patch, float]]:
    """Each with a chance, and with no room for mortar. They are laid up to the top at their middles."""
    length = _STONE * course
    for row in range(math.ceil(highest / course - 1e-6)):
        shift = 0.5 * (row % 2)
        columns = range((within := surface.columns(length, shift)).start - 1, within.stop + 2)
        luck = surface.luck(columns, row)
        joints = [(n + shift + 0.5 * own[0] - 0.25) * length for n, own in zip(columns, luck, strict=True)]
        for left, right, own in zip(joints, joints[1:], luck, strict=False):
            height = min(top_at((left + right) / 2) - row * course, course)
            if height > 1e-6:
                yield (left, row * course, right - left, height), own[1]


def lay(surface: Surface, stones: list[tuple[Patch, float]], course: float) -> None:
    """On their mortar."""
    joint = min(0.07 * course, 0.45 / surface.storey)
    surface.back(surface.toned(-0.3), (stone for stone, _ in stones))
    faces = (((x + joint, y + joint, w - 2 * joint, h - 2 * joint), luck) for (x, y, w, h), luck in stones)
    surface.fill_varied(faces, 0.11)


def _course_of(surface: Surface) -> float:
    height = surface.finish.height
    return height / max(round(height / surface.coarsened(_COURSE, _LEAST_COURSE)), 2)


def paint_stones(surface: Surface) -> None:
    height = surface.finish.height
    course = _course_of(surface)
    lay(surface, list(stones_of(surface, course, lambda _: height, height)), course)
    coping = min(0.5 * course, 0.12 * height)
    surface.fill(surface.toned(-0.45), [surface.band(height - 1.25 * coping, 1.25 * coping)])
    surface.fill(surface.toned(0.22), [surface.band(height - coping, 0.9 * coping)])


def paint_ruin(surface: Surface) -> None:
    """It blocks up to its height, so its broken top lies above that, and its windows are boarded."""
    finish = surface.finish
    course = _course_of(surface)
    ragged = 0 if finish.is_level else min(RAGGED * finish.height, _MOST_RAGGED)
    step = course / 2 if ragged < 2 * course else course

    def top_at(along: float) -> float:
        turn = along / max(ragged, course) + finish.seed % 97
        share = 0.5 + 0.36 * math.sin(0.8 * turn) + 0.24 * math.sin(2.3 * turn)
        return finish.height + step * round(min(max(share, 0), 1) * ragged / step)

    stones = list(stones_of(surface, course, top_at, finish.height + ragged + step))
    _outline_top(surface, [stone for stone, _ in stones])
    lay(surface, stones, course)
    _paint_boarded_windows(surface)


def _outline_top(surface: Surface, stones: list[Patch]) -> None:
    """The stones are painted over this, which leaves a line round their top and the wall's open ends."""
    finish = surface.finish
    edge = [stone for stone in stones if stone[1] + stone[3] > finish.height - 1e-6]
    lifted = [(x, y + 0.8 / surface.storey, width, height) for x, y, width, height in edge]
    surface.fill(surface.toned(-0.62), lifted)
    ends = (finish.start, finish.start + finish.length - 1e-4)
    sides = [
        (x, 0, 1e-4, finish.height) for x, is_open in zip(ends, finish.open_ends, strict=True) if is_open
    ]
    surface.painter.strokePath(surface.path(sides), pen(surface.toned(-0.62), 1.5, flat=True))


def _paint_boarded_windows(surface: Surface) -> None:
    finish = surface.finish
    theme = finish.theme
    if surface.coarsened(_BAY, 14) > _BAY:
        return
    first, last = (
        end + way * (0.12 if is_open else -math.inf)
        for end, way, is_open in zip(
            (finish.start, finish.start + finish.length), (1, -1), finish.open_ends, strict=True
        )
    )
    lefts = [(column + 0.33) * _BAY for column in surface.columns(_BAY)]
    windows = [
        (left, row + 0.32, 0.36, 0.5)
        for left in lefts
        for row in range(int(finish.height + 0.02))
        if first < left < last - 0.36 and not surface.is_spared((left, row + 0.32, 0.36, 0.5))
    ]
    lintels = [(x - 0.05, y + rise, w + 0.1, 0.06) for x, y, w, h in windows for rise in (-0.06, h)]
    surface.fill(surface.toned(0.25), lintels)
    surface.outline(lintels, 0.3)
    surface.fill(surface.toned(-0.8), windows)
    wood = surface.toned(-0.15) if theme.monochrome else theme.dimmed(_BOARDS)
    for board in range(4):
        boards = [
            (x - 0.015 * (board % 2), y + 0.02 + 0.122 * board, w + 0.015, 0.095) for x, y, w, _ in windows
        ]
        surface.fill(surface.toned(0.07 * (board % 3 - 1), wood), boards)
