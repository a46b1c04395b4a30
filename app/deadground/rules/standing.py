"""A unit's position in words, such as "level 2, at the crest"."""

import numpy as np

from deadground.model.units import Unit, ground_point
from deadground.rules.lines.barriers import is_lining, lining_gap
from deadground.rules.lines.crests import crest_margins, crest_of
from deadground.rules.lines.spans import CLOSE_BY_RANK
from deadground.rules.lines.stretches import touches_own_edge
from deadground.rules.lines.trenches import is_entrenched
from deadground.rules.setting import Setting
from deadground.sight.arrays import some
from deadground.sight.crossings import Rays
from deadground.sight.profile import cast

_DIRECTIONS = 48


def standing_in_words(setting: Setting, unit: Unit) -> str:
    """What holds towards at least one direction."""
    figures = setting.figures
    margin = max(unit.radius + lining_gap(unit, figures), *crest_margins(unit, setting.board, figures))
    angle = (np.arange(_DIRECTIONS) + 0.37) * (2 * np.pi / _DIRECTIONS) - np.pi
    rays = Rays(angle, np.full(_DIRECTIONS, margin * figures["ground.oblique"] + 1))
    lines = setting.lines(cast(setting.land.viewpoint(unit.at), rays), unit, ground_point())
    near, spans = lines.near, lines.spans
    words = [f"level {spans.level[0]}"]
    if spans.in_building[0]:
        words.append(f"on storey {unit.storey} of a building" if unit.storey else "in a building")
    if kind := CLOSE_BY_RANK[spans.close[0]]:
        terrain = "a built-up area" if kind == "built-up" else kind
        words.append(f"at the edge of {terrain}" if some(touches_own_edge(near)) else f"in {terrain}")
    if setting.rules.part_name("relief") == "levels":
        crest = crest_of(near)
        if some(crest.at_crest):
            words.append("at the crest")
        elif some(crest.turret_down):
            words.append("turret-down")
    if some(is_lining(lines, near)):
        words.append("lining a hedge or wall")
    if some(is_entrenched(near)):
        words.append("entrenched")
    if spans.inside("smoke")[0]:
        words.append("in smoke")
    return ", ".join(words)
