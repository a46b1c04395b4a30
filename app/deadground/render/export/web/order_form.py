"""What the page needs in order to compose a side's next orders."""

import hashlib
import math
from typing import Any

import shapely

from deadground.analysis.movement.reach import reach_of
from deadground.analysis.orders.addressees import Addressee, Addressees
from deadground.analysis.orders.clauses import ROUNDS, can_take
from deadground.analysis.orders.lines import plainly
from deadground.model.edits.rounds import usual_width
from deadground.render.export.web.markup import Dots
from deadground.rules.context import RulesContext
from deadground.sight import Region
from deadground.text.compass import COMPASS

# A path may be this much longer than a move before the page warns, since a finger is blunt.
_SPARE = 1.005


def order_form(context: RulesContext, dots: Dots) -> dict[str, Any]:
    """`context` has the side's own map. `key` names the draft in the browser's storage."""
    board = context.board
    assert board.viewer
    side = board.viewer.side
    turn = board.viewer.turn + 1
    addressees = Addressees(board, side)
    situation = repr((board.name, side, turn, [(unit.id, unit.at) for unit in board.units_of(side)]))
    return {
        "key": f"deadground-{hashlib.sha256(situation.encode()).hexdigest()[:16]}",
        "turn": turn,
        "heading": [f"Side: {plainly(side)}", f"Turn: {turn}"],
        # Enough to place a unit to a fiftieth of an inch or so.
        "decimals": max(0, math.ceil(math.log10(10 / board.metres_per_inch))),
        "goesByCells": context.grid is not None and board.cells.gives_references,
        "facings": list(COMPASS),
        "paces": ["fast", "in reverse"],
        "rounds": {name: round(usual_width(board, name) / 2 * dots.per_metre) for name in ROUNDS},
        "addressees": [_addressee(context, dots, one, addressees.name_for(one)) for one in addressees.all],
    }


def _addressee(context: RulesContext, dots: Dots, one: Addressee, name: str) -> dict[str, Any]:
    board = context.board
    leader = one.leader
    move = min(map(board.move_of, one.units))
    is_in_group = leader.group not in (None, one.id)
    reach = None
    furthest = move
    if not is_in_group:
        area = shapely.union_all([found.area for found in reach_of(context, [leader.replace(move=move)])])
        reach = dots.outline(Region.of(area))
        # A road may take it further than its move.
        furthest = max([move, *(math.dist(leader.at, at) for at in shapely.get_coordinates(area).tolist())])
    return {
        "name": name,
        "label": one.label,
        "leader": board.units.places[leader.id],
        "members": [board.units.places[unit.id] for unit in one.units],
        "isInGroup": is_in_group,
        "move": context.scale.for_play(move),
        "reach": reach,
        "furthest": round(furthest * _SPARE * dots.per_metre, 1),
        "otherwise": "Goes on along its route" if leader.route else "Stays where it is",
        "words": _words_for(one),
    }


def _words_for(one: Addressee) -> list[str]:
    """The orders that it can be given with one tap."""
    leader = one.leader
    offered = {
        "fire": True,
        "halt": bool(leader.route),
        "dig in": not leader.has("dug-in"),
        "open hatches" if leader.has("closed-up") else "close hatches": can_take(leader, "closed-up"),
        "light off" if leader.has("light-on") else "light on": can_take(leader, "light-on"),
    }
    return [words for words, is_offered in offered.items() if is_offered]
