"""The one way from a game to what a side may be shown. Views and writers for a side get only this."""

from collections.abc import Mapping, Sequence

from deadground.analysis.knowledge.allowed import BRIEFING_FIELDS, MAP_FIELDS, as_terrain, known_fields
from deadground.analysis.knowledge.intelligence import Intelligence, intelligence_of
from deadground.analysis.knowledge.log import ContactLog, laid_by
from deadground.model.board import Board
from deadground.model.diagrams.figures import Figure
from deadground.model.scenario.briefing import Briefing
from deadground.model.scenario.markers import Viewer
from deadground.model.scenario.turn import Turn
from deadground.model.terrain.pieces import Piece
from deadground.model.thing_list import ThingList
from deadground.model.turns.timeline import Timeline, every_unit, sharing


def side_map(
    game: Board,
    side: str,
    turn: int = 0,
    intelligence: Intelligence | None = None,
    board: Board | None = None,
) -> Board:
    """A plain map of all that the side knows on that turn, and nothing else, to hand to its player.

    Two games that differ only in what the side cannot know give equal maps. `intelligence` saves working that
    out, and `board` stands in for the turn's map.
    """
    timeline = Timeline.of(game)
    if intelligence is None:
        intelligence = intelligence_of(ContactLog(game), side, turn, board)
    board = board or timeline.board(turn)
    known = _own_part(board, side, laid_by(game, turn))
    names = known_ids(known, intelligence)
    figures = own_figures(game, side, turn)
    unknown = dict.fromkeys({one.name for one in game.figures} - {one.name for one in figures})
    # A map that was saved for this side has markers from turns that it does not hold.
    old_markers = game.contact_markers if game.viewer is None or game.viewer.side == side else ()
    known = known.replace(
        terrain=known.terrain.adding(intelligence.clouds),
        units=known.units.adding(intelligence.contacts),
        figures=tuple(known_figure(figure, names).with_panels_renamed(unknown) for figure in figures),
        themes={one.theme: game.themes[one.theme] for one in figures if one.theme in game.themes},
        contact_markers=(
            *(known_fields(one) for one in old_markers if one not in intelligence.markers),
            *intelligence.markers,
        ),
        viewer=Viewer(side=side, turn=turn, message=_message(game, side, turn)).replace(
            moved=tuple(
                was.replace(route=path[1:]) for was, _, path in timeline.moves(turn) if was.side == side
            )
        ),
    )
    return _with_sides(known, game, (side, *intelligence.sides))


def _message(game: Board, side: str, turn: int) -> str:
    return game.turns[turn - 1].messages.get(side, "") if turn else ""


def own_game(game: Board, side: str) -> Board:
    """The side's own plans: its forces and reserves, and its moves and smoke on every turn, with no enemy."""
    own = {unit.id for unit in every_unit(game) if unit.side == side}

    def is_own(name: str, turn: int) -> bool:
        """A unit that changes sides takes its later moves with it."""
        unit = Timeline.of(game).state(turn).units.get(name) if name in own else None
        return unit is not None and unit.side == side

    turns = (
        Turn.model_construct(
            moves={name: fields for name, fields in turn.moves.items() if is_own(name, number)},
            remove=tuple(name for name in turn.remove if is_own(name, number - 1)),
            conditions=turn.conditions,
        ).with_added(
            known_fields(thing) if isinstance(thing, Piece) else thing
            for thing in turn.added
            if thing.side == side
        )
        for number, turn in enumerate(game.turns, 1)
    )
    groups = {unit.group for unit in every_unit(game) if unit.id in own}
    known = _own_part(game, side, laid_by(game, 0)).replace(
        turns=tuple(turns), groups=tuple(known_fields(group) for group in game.groups if group.id in groups)
    )
    return _with_sides(known, game, (side,))


def own_figures(game: Board, side: str, turn: int) -> list[Figure]:
    """Those that were made for it, of that turn or an earlier one."""
    return [figure for figure in game.figures if figure.is_for(side) and (figure.turn or 0) <= turn]


def known_ids(known: Board, intelligence: Intelligence) -> dict[str, str]:
    """By true id, the id on the side's map of each thing that it knows of."""
    own = (name for name in known.things if name not in intelligence.foreign_ids)
    return {name: name for name in own} | dict(intelligence.contact_ids)


def known_figure(figure: Figure, names: Mapping[str, str]) -> Figure:
    """A figure of the game, made a figure of the side's map. `names` are the `known_ids`."""
    moves = {name: fields for name, fields in figure.moves.items() if names.get(name) == name}
    omit = tuple(name for name in figure.omit if names.get(name) == name)
    return figure.replace(turn=None, moves=moves, omit=omit).naming_only(names)


def _own_part(board: Board, side: str, laid: set[str]) -> Board:
    """What needs no sight: the table, the public briefing and the side's own. `laid` is from `laid_by`."""
    terrain = [
        as_terrain(piece, side) for piece in board.terrain if piece.id not in laid or piece.side == side
    ]
    units = board.units_of(side)
    groups = {unit.group for unit in units}
    briefing = Briefing.model_construct(
        **{name: getattr(board.briefing, name) for name in BRIEFING_FIELDS},
        sides={own: orders for own, orders in board.briefing.sides.items() if own == side},
    )
    return Board(size=board.size).replace(
        **{name: known_fields(getattr(board, name)) for name in MAP_FIELDS},
        terrain=sharing(ThingList(terrain), board.terrain),
        units=units,
        groups=tuple(known_fields(group) for group in board.groups if group.id in groups),
        briefing=briefing,
    )


def _with_sides(known: Board, game: Board, met: Sequence[str]) -> Board:
    """With the sides whose zones are on the table, and then the rest as it met them.

    The order picks their colours, so it must neither change as the game goes on nor count unknown sides.
    """
    with_zones = dict.fromkeys(piece.side for piece in known.terrain if piece.is_zone and piece.side)
    listed = [side.id for side in game.sides if side.id in with_zones]
    ids = dict.fromkeys((*listed, *with_zones, *met))
    return known.replace(sides=tuple(known_fields(game.side(side)) for side in ids))
