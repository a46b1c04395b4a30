"""Makes a side view agree with its verdict, which its enlarged models would otherwise belie.

A hidden target lies wholly under the ray that grazes its blocker. Of a seen one, as much shows as the verdict
says. Up to whatever stops it, the line passes over all that could.
"""

import numpy as np

from deadground.arrays import Floats
from deadground.render.perspective.rooms import room_round
from deadground.render.views.base import Billboard, is_screened
from deadground.render.views.side.layout import HULL_DOWN, SKY, Cut, SideLayout, smoothed
from deadground.rules.visibility import Section

# In painter units: how far a shadow rises over what it hides, and a ray passes over what does not stop it.
OVERLAP = 4
_CLEARANCE = 3
_LEAST_SKY = 16
_LEAST_MOUND = 34
_LEAST_MODEL = 20
# As shares of a seen target's height, the most that is hidden of it: in the open, and anywhere else.
_MOST_IN_OPEN = 0.08
_MOST_IN_COVER = 0.7
# In heights of one who is indoors: the wall and the roof over his room.
_OVERHEAD = 0.8
# In heights of the taller model, the least that something tall is drawn.
_OVER_MODELS = 1.2
_SHARES = (1, 0.8, 0.62, 0.45)
_SHRINKS = (0.85, 0.72, 0.6)
# In painter units: a hill or a wood that is raised by more than this belies the scale of heights.
_MOST_RAISED = 7


def laid_out(section: Section, width: float, indent: float, floor: float | None) -> SideLayout:
    """Where a hill or a wood would have to grow to hide the target, the models shrink instead, if that helps.

    That needs a picture with no `floor`, which is free to grow higher.
    """
    best, least = _fitted(section, width, indent, floor, 1)
    for shrink in _SHRINKS if floor is None else ():
        if least <= _MOST_RAISED:
            break
        layout, raised = _fitted(section, width, indent, floor, shrink)
        if min(model.height for model in layout.ends) < _LEAST_MODEL:
            break
        if raised < least - _CLEARANCE:
            best, least = layout, raised
    return best


def _fitted(
    section: Section, width: float, indent: float, floor: float | None, shrink: float
) -> tuple[SideLayout, float]:
    """A layout, and the most that its ground or its blocker was raised.

    With no `floor` it is as high as it need be. Otherwise the relief is lessened until it fits.
    """
    for share in _SHARES:
        layout = SideLayout(section, width, indent, floor, share, shrink)
        raised = _fit_ground(layout)
        for cut in layout.cuts:
            _fit_cut(layout, cut)
        if (blocker := layout.blocker) and layout.is_to_scale(blocker):
            raised = max(raised, blocker.height - blocker.metres * layout.rise)
        _give_crest(layout)
        if floor is None:
            layout.lower(SKY - layout.top)
        if layout.top >= _LEAST_SKY:
            break
    return layout, raised


def ray_through(layout: SideLayout, x: float, y: float) -> Floats:
    """From the eye, at each of the layout's `xs`."""
    eye = layout.line.p1()
    return np.asarray(eye.y() + (y - eye.y()) / max(x - eye.x(), 1e-6) * (layout.xs - eye.x()))


def slope_over(model: Billboard, x: float, y: float) -> float:
    """Of the line from that place that just clears all of the model."""
    outline = model.pose.silhouette(model.foot, model.height).toFillPolygon().toList()
    slopes = ((at.y() - OVERLAP - y) / (at.x() - x) for at in outline if at.x() > x + 1)
    return min(slopes, default=0)


def crest_of(layout: SideLayout, cut: Cut) -> float:
    """Where a ray from the eye grazes its top."""
    corner = cut.right if layout.top_of(cut) > layout.line.y1() else cut.left
    x = cut.middle if cut.is_rounded else corner
    return min(max(x, layout.left), layout.right)


def _ray_over_target(layout: SideLayout) -> Floats:
    x, y = layout.line.p1().toTuple()
    return ray_through(layout, x + 1, y + slope_over(layout.ends[1], x, y))


def _ray_to_target(layout: SideLayout, share: float) -> Floats:
    """It meets the target at that share of its height."""
    target = layout.ends[1]
    return ray_through(layout, target.foot.x(), target.foot.y() - share * (target.foot.y() - target.top))


def _ceiling(layout: SideLayout) -> Floats:
    """What does not stop the line stays under this."""
    verdict = layout.section.verdict
    line = layout.line_at(layout.xs) + _CLEARANCE
    if not verdict.seen:
        return line
    is_open = verdict.cover == "open" or (verdict.fully_visible and not verdict.cover)
    is_whole = is_open and not layout.is_at_crest(1)
    return np.maximum(line, _ray_to_target(layout, _MOST_IN_OPEN if is_whole else _MOST_IN_COVER))


def _fit_ground(layout: SideLayout) -> float:
    """Gives the most that it was raised to stop the line."""
    verdict = layout.section.verdict
    xs = layout.xs
    if not layout.is_stopped_by_ground:
        stop = layout.stop.x() if layout.stop and is_screened(verdict) else np.inf
        # Past the stop it is let rise again, at a slope.
        ceiling = _ceiling(layout) - np.maximum(xs - stop, 0)
        layout.ground = np.maximum(layout.ground, smoothed(np.maximum(layout.ground, ceiling)))
    layout.level()
    true = layout.ground
    if layout.is_stopped_by_ground:
        _raise(layout, layout.x_of(verdict.blocked_at or 0), _ray_over_target(layout))
    return float((true - layout.ground).max())


def _give_crest(layout: SideLayout) -> None:
    """To a target that is hull-down, unless something on the ground already hides its hull."""
    if layout.needs_crest:
        ray = _ray_to_target(layout, HULL_DOWN)
        between = (cut for cut in layout.cuts if cut.is_solid and not any(map(cut.holds, layout.ends)))
        if not any(layout.top_of(cut) < np.interp(cut.middle, layout.xs, ray) for cut in between):
            _raise(layout, (layout.left + layout.right) / 2, ray)
            lowered = np.maximum(layout.ground, _ceiling(layout))
            layout.ground = np.where(
                (layout.xs > layout.left) & (layout.xs < layout.right), lowered, layout.ground
            )


def _raise(layout: SideLayout, start: float, ray: Floats) -> None:
    """The ground beyond `start`, where it falls least short of the ray. Of equals, that is the farthest."""
    xs = layout.xs
    target = layout.ends[1]
    end = max(min(layout.right, layout.stance(1, target)[0] - layout.approach(1, target)), layout.left + 1)
    is_allowed = (xs >= min(max(start, layout.left), end - 1)) & (xs <= end)
    peak = int(np.where(is_allowed, layout.ground - ray - 1e-3 * xs, np.inf).argmin())
    # Levelling for the models takes some of it off again, and would leave it pointed.
    near = np.exp(-(((xs - peak) / _LEAST_MOUND) ** 4))
    for turn in range(5):
        if (short := layout.ground[peak] - ray[peak]) > 0:
            breadth = max(_LEAST_MOUND, 1.6 * short) / (1 + (turn > 1))
            layout.ground = layout.ground - short * np.exp(-(((xs - peak) / breadth) ** 2))
            layout.level(only_under=turn > 0)
            if turn < 2:
                layout.ground += near * (smoothed(layout.ground, _LEAST_MOUND) - layout.ground)


def _fit_cut(layout: SideLayout, cut: Cut) -> None:
    verdict = layout.section.verdict
    inside = [model for model in layout.ends if cut.holds(model) and not is_on_top(layout, cut, model)]
    for model in inside if cut.piece.type.sight != "depth" and not cut.is_rounded else ():
        room = room_round(model.box, model.foot.y(), model.height)
        overhead = (_OVERHEAD if cut.piece.type.is_house else 0.15) * model.height
        cut.height = max(cut.height, layout.ground_at(cut.middle) - room.top() + overhead)
    stop = layout.stop.x() if layout.stop and is_screened(verdict) else np.inf
    # One that the line runs through is left as high as the line was raised.
    if layout.is_to_scale(cut) and (cut is layout.blocker or cut.is_passed or cut.middle > stop):
        over_models = _OVER_MODELS * max(model.height * model.pose.top for model in layout.ends)
        cut.height = min(cut.height, max(cut.metres * layout.rise, over_models))
    # Its height decides its breadth, and so where the rays meet it.
    for is_first in (True, False):
        ground = layout.ground_at(cut.middle)
        if cut is layout.blocker:
            over = np.interp(crest_of(layout, cut), layout.xs, _ray_over_target(layout))
            cut.height = max(cut.height, ground - min(float(over), float(layout.line_at(cut.left)) - OVERLAP))
        elif _would_stop(cut) and cut.middle < stop and not any(map(cut.holds, layout.ends)):
            ceiling = np.interp((cut.left, cut.right), layout.xs, _ceiling(layout)).max()
            cut.height = min(cut.height, max(ground - float(ceiling), _CLEARANCE))
        elif cut.is_passed and cut.middle < stop and not any(map(cut.holds, layout.ends)):
            line = layout.line_at(np.array([cut.left, cut.right])).max()
            cut.height = min(cut.height, max(ground - float(line) - _CLEARANCE, _CLEARANCE))
        if is_first:
            layout.broaden(cut)


def _would_stop(cut: Cut) -> bool:
    """A line may run some way through trees, or into a ruin."""
    return cut.is_solid or cut.piece.type.is_smoke


def is_on_top(layout: SideLayout, cut: Cut, model: Billboard) -> bool:
    return cut.is_solid and model.foot.y() < layout.top_of(cut) + 1
