"""`deadground route`: find a unit's way, as quick or as covered as is asked."""

import argparse
import json

from deadground.analysis.movement.forecast import Forecast
from deadground.analysis.movement.halts import leader_of
from deadground.analysis.movement.routing import USUAL_CAUTION, best_way
from deadground.analysis.movement.ways import Way
from deadground.cli.options import add_map, add_rules, map_and_rules
from deadground.cli.terminal import printable, progress_line
from deadground.errors import located
from deadground.formats.native import dgmap
from deadground.model.board import Board
from deadground.model.places import id_or_point
from deadground.model.records import Point
from deadground.rules.cache import ResultCache
from deadground.rules.context import RulesContext
from deadground.text.lengths import format_point


def describe(parser: argparse.ArgumentParser) -> None:
    add_map(parser)
    parser.add_argument("unit", metavar="UNIT", help="the id of a unit or a group")
    parser.add_argument("to", metavar="TO", help="a place as X,Y, a cell, or the id of a unit or a zone")
    about = f"the metres of detour that a metre unseen is worth; 0 is quickest (default: {USUAL_CAUTION:g})"
    parser.add_argument("--caution", metavar="N", type=float, default=USUAL_CAUTION, help=about)
    parser.add_argument("--json", action="store_true", help="print the way as JSON")
    parser.add_argument(
        "-o", "--output", metavar="OUT", help="write the map, with the way as the unit's route"
    )
    add_rules(parser)


def run(arguments: argparse.Namespace) -> int:
    game, rules = map_and_rules(arguments)
    forecast = Forecast.of(game, rules)
    context = forecast.context
    board = context.board
    with located(arguments.map), progress_line("Finding a way") as progress:
        unit = leader_of(board.units_named(arguments.unit))
        to = id_or_point(board, arguments.to)
        way = best_way(forecast, unit, to, arguments.caution, ResultCache(), progress)
    if arguments.output:
        dgmap.save(game.replacing([game.unit(unit.id).replace(route=way.points[1:])]), arguments.output)
    if arguments.json:
        print(json.dumps(_as_json(board, way), ensure_ascii=False, indent=2))
        return 0
    show = context.scale.roughly
    print(printable(f"{board.label_in_play(unit)}: {way.in_words(board)}."))
    print(f"It is {show(context.distance(*way.points))} long, and costs {show(way.cost)} of movement.")
    print("Through " + ", ".join(_place(context, at) for at in way.points))
    if arguments.output:
        print(f"Wrote {arguments.output}")
    return 0


def _place(context: RulesContext, at: Point) -> str:
    if grid := context.grid:
        return grid.name(grid.cell_at(at))
    return format_point(at)


def _as_json(board: Board, way: Way) -> dict[str, object]:
    return {
        "points": way.points,
        "length": way.length,
        "cost": way.cost,
        "exposed": way.exposed,
        **({} if way.spot_chance is None else {"spot_chance": way.spot_chance}),
        "turns": way.turns,
        "summary": way.in_words(board),
        "seen": [
            {"from": one.start, "to": one.end, "by": one.watchers} for one in way.stretches if one.watchers
        ],
    }
