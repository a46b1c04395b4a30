"""The faces of houses, roofs, containers, fences and crops."""

import math

from PySide6.QtGui import QColor

from deadground.render.perspective.surface import Patch, Surface
from deadground.render.theme import mixed

# In storeys: a house's roof where it is a band, the room for one window, and a window.
ROOF = 0.6
_BAY = 0.85
_WINDOW = (0.27, 0.44)
_SILL = 0.33
_TILE = 0.075
_MOST_ACROSS = 60
_MOST_STOREYS = 30
# In painter units to a storey: from here windows have frames, and walls their trim.
_FINE = 15
_GLASS = QColor(52, 62, 74)
_BRICK = QColor(176, 122, 92)
_SHUTTERS = (QColor(86, 116, 96), QColor(98, 122, 142), QColor(128, 90, 62), QColor(134, 74, 62))


def paint_house(surface: Surface) -> None:
    finish = surface.finish
    eaves = finish.height - min(ROOF, 0.28 * finish.height) * bool(finish.roof)
    surface.back(surface.colour, [surface.whole])
    storeys = min(max(int(eaves + 0.2), 1), _MOST_STOREYS)
    storey = min(eaves / storeys, 1) if storeys < _MOST_STOREYS else eaves / storeys
    if surface.storey >= _FINE and not finish.is_inside:
        _paint_trim(surface, eaves, [storey * floor for floor in range(1, storeys)])
    _paint_openings(surface, storeys, storey)
    surface.outline([surface.whole])
    if finish.roof:
        _paint_tiles(surface._replace(colour=finish.roof), eaves)


def _paint_trim(surface: Surface, eaves: float, floors: list[float]) -> None:
    finish = surface.finish
    if finish.theme.is_painted:
        _paint_bare_brick(surface, eaves)
    surface.fill(surface.toned(-0.2), [surface.band(0, min(0.14, 0.2 * eaves))])
    surface.fill(surface.toned(-0.16), [surface.band(floor - 0.055, 0.03) for floor in floors])
    surface.fill(surface.toned(0.3), [surface.band(floor - 0.03, 0.035) for floor in floors])
    if finish.length > 1:
        rows = range(1, min(int(eaves / 0.14), 8 * _MOST_STOREYS))
        quoins = [
            (end - (wide := 0.1 + 0.06 * (row % 2)), 0.14 * row + 0.01, 2 * wide, 0.12)
            for end in (finish.start, finish.start + finish.length)
            for row in rows
        ]
        surface.fill(surface.toned(-0.11), quoins)
    surface.fill(surface.toned(-0.28), [surface.band(eaves - 0.1, 0.1)])
    surface.fill(surface.toned(0.2), [surface.band(eaves - 0.06, 0.06)])


def _paint_bare_brick(surface: Surface, eaves: float) -> None:
    """Here and there, where the plaster has fallen."""
    columns = surface.columns(_BAY)[:_MOST_ACROSS]
    bricks = [
        (
            (column + 0.2 * across - 0.2) * _BAY + 0.11 * (n + row % 2 / 2),
            up * (eaves - 0.3) + 0.05 * row,
            0.1,
            0.04,
        )
        for floor in range(min(math.ceil(eaves / 2), _MOST_STOREYS))
        for column, (chance, across, up, _) in zip(columns, surface.luck(columns, floor), strict=True)
        if chance < 0.45
        for row, (first, stop) in enumerate(((1, 2 + (across > 0.5)), (0, 3), (0, 2 + (up > 0.5)), (1, 2)))
        for n in range(first, stop)
    ]
    surface.fill(mixed(surface.colour, surface.finish.theme.dimmed(_BRICK), 0.5), bricks)


def _paint_openings(surface: Surface, storeys: int, storey: float) -> None:
    finish = surface.finish
    theme = finish.theme
    count = min(int(finish.length / (_BAY * storey) + 0.3), _MOST_ACROSS)
    width, height = (side * storey for side in _WINDOW)
    windows: list[Patch] = []
    doors: list[Patch] = []
    for column in range(count):
        left = finish.start + (column + 0.5) * finish.length / count - width / 2
        for floor in range(storeys):
            is_door = not (floor or finish.is_inside) and count > 1 and column == finish.seed % count
            foot = 0 if is_door else (floor + _SILL) * storey
            patch = left, foot, width, height + is_door * 0.9 * _SILL * storey
            if not surface.is_spared((left - width / 2, foot, 2 * width, patch[3])):
                (doors if is_door else windows).append(patch)
    glass = QColor(80, 80, 80) if theme.monochrome else theme.dimmed(_GLASS)
    wood = surface.toned(-0.4) if theme.monochrome else theme.dimmed(_SHUTTERS[finish.seed % len(_SHUTTERS)])
    if surface.storey < _FINE:
        surface.fill(glass, windows + doors)
        return
    bar = 0.022 * storey
    frames = [(x - bar, y, w + 2 * bar, h + 1.5 * bar) for x, y, w, h in windows + doors]
    surface.fill(surface.toned(0.45), frames)
    surface.outline(frames, 0.25)
    surface.fill(glass, windows)
    surface.fill(surface.toned(0.2, glass), [(x + 0.15 * w, y, 0.85 * w, 0.8 * h) for x, y, w, h in windows])
    mullions = [(x + (w - bar / 1.5) / 2, y, bar / 1.5, h) for x, y, w, h in windows]
    transoms = [(x, y + 0.6 * h, w, bar / 1.5) for x, y, w, h in windows]
    surface.fill(surface.toned(0.3), mullions + transoms)
    surface.fill(
        surface.toned(-0.3), [(x - 2 * bar, y - 2 * bar, w + 4 * bar, 2 * bar) for x, y, w, _ in windows]
    )
    shutters = [(x + side, y, 0.4 * w, h) for x, y, w, h in windows for side in (-0.4 * w - bar, w + bar)] * (
        not (theme.has_flat_roofs or finish.is_inside)
    )
    surface.fill(wood, shutters + doors)
    panels = [
        (x + 0.2 * w, y + share * h, 0.6 * w, 0.36 * h)
        for x, y, w, h in shutters + doors
        for share in (0.09, 0.55)
    ]
    surface.fill(surface.toned(-0.18, wood), panels)


def paint_tiles(surface: Surface) -> None:
    _paint_tiles(surface, 0)


def _paint_tiles(surface: Surface, eaves: float) -> None:
    height = surface.finish.height - eaves
    rows = max(round(height / surface.coarsened(_TILE, 3)), 1)
    course = height / rows
    surface.back(surface.toned(-0.24), [surface.band(eaves, height)])
    tiles = []
    for row in range(rows):
        columns = surface.columns(1.5 * course, row % 2 / 2)
        tiles += [
            (
                (
                    (column + row % 2 / 2) * 1.5 * course,
                    eaves + (row + 0.2) * course,
                    1.42 * course,
                    0.8 * course,
                ),
                luck[0],
            )
            for column, luck in zip(columns, surface.luck(columns, row), strict=True)
        ]
    surface.fill_varied(tiles, 0.07)
    surface.outline([surface.band(eaves, height)])


def _uprights(surface: Surface, step: float) -> list[tuple[float, list[float]]]:
    columns = surface.columns(step)
    return [(column * step, luck) for column, luck in zip(columns, surface.luck(columns), strict=True)]


def paint_ribs(surface: Surface) -> None:
    """Corrugated steel in a frame."""
    finish = surface.finish
    height = finish.height
    step = surface.coarsened(height / 9, 3)
    lefts = [left for left, _ in _uprights(surface, step)]
    surface.back(surface.colour, [surface.whole])
    surface.fill(surface.toned(-0.24), [(left, 0, 0.3 * step, height) for left in lefts])
    surface.fill(surface.toned(0.14), [(left + 0.62 * step, 0, 0.16 * step, height) for left in lefts])
    bar = 0.06 * height
    posts = [(end - bar, 0, 2 * bar, height) for end in (finish.start, finish.start + finish.length)]
    frame = [surface.band(0, bar), surface.band(height - bar, bar), *posts]
    surface.fill(surface.toned(-0.1), frame)
    surface.outline(frame, 0.4)


def paint_planks(surface: Surface) -> None:
    height = surface.finish.height
    step = surface.coarsened(0.1, 3)
    surface.back(surface.toned(-0.4), [surface.whole])
    surface.fill_varied([((x, 0, 0.88 * step, height), luck[0]) for x, luck in _uprights(surface, step)], 0.1)
    surface.outline([surface.whole], 0.4)


def paint_rails(surface: Surface) -> None:
    """What is behind shows between them."""
    height = surface.finish.height
    rails = [surface.band(share * height, 0.12 * height) for share in (0.2, 0.48, 0.76)]
    surface.back(surface.colour, rails)
    surface.fill(surface.toned(-0.4), [(x, y, w, 0.25 * h) for x, y, w, h in rails])
    posts = [(x, 0, 0.13 * height, height) for x, _ in _uprights(surface, surface.coarsened(1.3 * height, 4))]
    surface.fill(surface.toned(-0.15), posts)
    surface.outline(posts, 0.4)


def paint_stalks(surface: Surface) -> None:
    height = surface.finish.height
    step = surface.coarsened(height / 26, 1.1)
    stalks = _uprights(surface, step)
    surface.back(surface.toned(-0.3), [surface.band(0, 0.9 * height)])
    surface.fill_varied(
        [((x, 0, 0.55 * step, height * (1 - 0.1 * luck[0])), luck[1]) for x, luck in stalks], 0.2
    )
    ears = [
        ((x, height * (0.88 - 0.45 * luck[2] ** 2), 0.9 * step, 0.14 * height), luck[3]) for x, luck in stalks
    ]
    surface._replace(colour=surface.toned(0.18)).fill_varied(ears, 0.14)
