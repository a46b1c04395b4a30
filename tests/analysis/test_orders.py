"""Written orders, read as people type them and played as a turn."""

import pytest

import deadground
from deadground.analysis.knowledge.log import ContactLog
from deadground.analysis.knowledge.reports import side_turn
from deadground.analysis.knowledge.side_map import side_map
from deadground.analysis.movement.trails import trails_on
from deadground.analysis.orders.addressees import Addressees
from deadground.analysis.orders.reading import read_orders
from deadground.analysis.orders.resolving import resolved
from deadground.model.turns.timeline import Timeline
from tests.boards import box, make_board
from tests.games import game as wall_game

JEEP = {"id": "j1", "name": "Jeep", "side": "blue", "type": "vehicle", "at": [550, 950], "move": 400}
PARTY = {"id": "cover", "name": "Cover party", "side": "blue", "at": [640, 300], "move": 100}
TANK = {"id": "tank", "side": "blue", "type": "afv", "at": [100, 100], "searchlight": {"range": 300}}
FOE = {"id": "foe", "name": "Tiger", "side": "red", "at": [1900, 1900]}
SQUAD = [
    {"id": f"m{n}", "group": "Rifles", "side": "blue", "at": [980 + 20 * n, 1500], "move": 100}
    for n in range(3)
]


def table(*more, **fields):
    sides = [{"id": "blue", "name": "Raiders"}, {"id": "red"}]
    return make_board(**{"units": [JEEP, PARTY, TANK, *SQUAD, *more], "sides": sides, **fields})


def play(game, text):
    read = read_orders(game, text, "blue")
    assert read.faults == []
    return resolved(game, read.orders).game


def now(game, name):
    return deadground.at_turn(game, len(game.turns)).unit(name)


def faults(game, text):
    return [str(fault) for fault in read_orders(game, text).faults]


def test_orders_become_a_turn():
    text = "Side: blue\nTurn: 3\nJeep: move F7, G8; face north-east\nCover party: move (640, 210); fire\n"
    game = table(turns=[{}, {}], units=[JEEP | {"move": 500}, PARTY])
    assert play(game, text).turns[2].moves == {
        "j1": {"at": (650, 750), "via": ((550, 650),), "facing": 45},
        "cover": {"at": (640, 210), "status": ("fired",)},
    }


@pytest.mark.parametrize(
    "typed",
    [
        "JEEP: MOVE f9",
        "j1:move to F9.",
        "“Jeep”: go (550,850)",
        "> > - *Jeep*: move 550, 850",
        "1. Jeep move [550, 850]",
        "Jeep – move 2” north",
        'Jeep: move north 2"',
        "Jeep: advance 100 m to the north",
        "Jeep: move 50m N, then 1 inch forward",
        "Jeep: move 100 m on bearing 000",
        "Jeep: move 2in towards F1",
        "Jeep: move (550, 900),\n> (550, 850)",
        "Jeep: move to F9 via (550, 900)",
        "Jeep:\u00a0move to the Old barn and then halt",
        'Jeep: move (11", 17")',
        "Hi Tom,\nSorry it is late, here are my orders:\nThe jeep drives to F9.",
        "Jeep will retreat to F9",
        "Thanks, Bob\nPS: jeep goes to F9",
    ],
)
def test_a_move_may_be_typed_in_many_ways(typed):
    game = table(terrain=[{"kind": "zone", "name": "Old barn", "points": box(540, 840, 560, 860)}])
    assert now(play(game, typed), "j1").at == (550, 850)


def test_hexes_are_not_taken_for_a_point():
    game = table(grid_style="hex", units=[JEEP | {"move": 900}])
    [move] = Timeline.of(play(game, "Jeep: move 0709,0708 0808")).moves(1)
    assert move.path[1:] == tuple(
        pytest.approx(game.cells.point_named(name), abs=1e-3) for name in ("0709", "0708", "0808")
    )


def test_what_a_mail_puts_round_the_orders_is_passed_over():
    mail = (
        "From: a player\r\nSubject: fire away\r\n\r\nHello, here they are:\r\n\r\n"
        "> SIDE: raiders\r\n>\r\n> turn 1\r\n"
        "> Jeep: fire at the tank\r\nThanks,\r\nA player\r\n-- \r\nPhone: 12345\r\nSent from my phone"
    )
    side, [order], found = read_orders(table(), mail)
    assert (side, order.label, order.target, found) == ("blue", "Jeep", "at the tank", [])
    # An order is never passed over.
    assert faults(table(), f"{mail}\nJeap: halt") == [
        'line 15: this side has no unit "Jeap" on the table; did you mean "Jeep"?'
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Jeep: mvoe F7", 'unknown order "mvoe"; did you mean "move"?'),
        ("Jeep: face nort-east", 'unknown place "nort-east"; did you mean "north-east"?'),
        ("tank: close hatchs", 'did you mean "close hatches"?'),
        ("Jeep: move to the pub", 'unknown place "pub"; give a cell'),
        ("Jeep and Jim: halt", 'no unit "Jeep and Jim"'),
        ("Hi Tom, jeep move to F9", "cannot understand"),
        ("Jeep: move Z99", "a square from A1 to T20"),
        ("Jeep: move (5000, 1)", "is off the table"),
        ("Jeep: move north", "needs a length"),
        ("Jeep: move 3 furlongs", "furlongs"),
        ("Jeep: move", "a move needs a place"),
        ("Jeep: light on", "Jeep has no searchlight"),
        ("Jeep: close hatches", "Jeep has no hatches"),
        ("Jeep: fire flair F7", 'did you mean "fire flare"?'),
        ("Jeep: halt; move F7", "cannot both halt and move"),
        ("Turn: 2", "for turn 2, but the next turn is 1"),
        ("Trun: 1", 'did you mean "Turn"?'),
        ("Side: red", 'these are the orders of Raiders, not of "red"'),
        ("attack at dawn", "cannot understand"),
        ("Cover party: move F4", "already has a move"),
        ("Jeep: move " + "F7, " * 3000, "is too long"),
    ],
)
def test_a_fault_names_its_line_and_the_nearest_word(line, cause):
    [fault] = faults(table(FOE), f"Side: blue\nCover party: move F3\n\n{line}")
    assert fault.startswith("line 4: ") and cause in fault


def test_orders_need_a_known_side():
    assert faults(table(), "Jeep: halt") == ['line 1: the orders must start with a line such as "Side: blue"']
    assert faults(table(FOE), "\nSide: green") == ['line 2: unknown side "green"']


@pytest.mark.parametrize(
    "line", ["Tiger: halt", "foe: halt", "Tigre: fire", "Jeep: move Tiger", "Tiger halt"]
)
def test_a_refusal_is_the_same_whether_or_not_the_enemy_exists(line):
    text = f"Side: blue\n{line}"
    assert faults(table(FOE), text) == faults(table(), text) != []


def test_a_unit_goes_as_far_as_the_going_allows_and_then_on_along_its_route():
    bog = {"kind": "bog", "points": box(0, 0, 2000, 260)}
    game = table(terrain=[bog], terrain_types={"bog": {"going": {"foot": 2}}}, units=[PARTY])
    game = play(game, "Cover party: move fast (640, 190), (700, 190)")
    # 40 m of grass leave 60, for 30 m of bog.
    assert (now(game, "cover").at, now(game, "cover").route) == (
        pytest.approx((640, 230), abs=0.01),
        ((640, 190), (700, 190)),
    )
    going_on = now(play(game, ""), "cover")
    assert (going_on.at, going_on.movement) == (pytest.approx((650, 190), abs=0.01), "fast")
    halted = now(play(game, "Cover party: halt"), "cover")
    assert (halted.at, halted.route) == (now(game, "cover").at, ())


@pytest.mark.parametrize("aim", ["(550, 700)", "(550, 820)"])
def test_a_unit_stops_at_what_bars_it_and_its_side_is_told(aim):
    game = play(
        table(terrain=[{"kind": "water", "name": "Mere", "points": box(0, 800, 2000, 850)}]),
        f"Jeep: move {aim}",
    )
    jeep = now(game, "j1")
    assert jeep.at == pytest.approx((550, 855), abs=1.5) and jeep.route
    assert side_turn(ContactLog(game), "blue", 1).sentences[0] == "From the referee: Jeep is stopped by Mere."
    assert now(play(game, ""), "j1").at == jeep.at
    assert [trail.is_wrong for trail in trails_on(game, 1, deadground.at_turn(game, 1))] == [False]


def test_a_group_moves_together_and_a_model_alone():
    game = play(table(), "rifles: move 80 m north; dig in")
    assert [(now(game, one["id"]).at, now(game, one["id"]).status) for one in SQUAD] == [
        ((x, 1420), ("dug-in",)) for x in (980, 1000, 1020)
    ]
    game = play(play(game, "m0: move 150 m west"), "")
    assert [(now(game, name).at, now(game, name).status) for name in ("m0", "m1")] == [
        ((830, 1420), ()),
        ((1000, 1420), ("dug-in",)),
    ]


def test_hatches_lights_pace_and_rounds():
    game = play(
        table(),
        'tank: reverse 1" south; button up, lights on; turret east; flare F7; smoke C3 2" wide; smoke',
    )
    tank = now(game, "tank")
    assert (tank.at, tank.facing, tank.turret, tank.movement) == ((100, 150), 0, 90, "reversing")
    assert tank.status == ("closed-up", "light-on")
    flare, smoke, own = game.turns[0].add.terrain
    assert (flare.source, smoke.bounds, own.kind, own.side) == (
        (550, 650),
        (200, 200, 300, 300),
        "smoke",
        "blue",
    )
    assert now(play(game, "tank: open hatches; light off; smoke"), "tank").status == ()


@pytest.mark.parametrize(
    "name", ["Jeep", "A: B", "Side", "# 1", "> x", "1. Zug", "Thanks", "To", "two\nlines", "“Ace”"]
)
def test_whatever_a_unit_is_called_the_page_can_address_it(name):
    game = table({"id": "odd", "name": name, "side": "blue", "at": [900, 900]})
    addressees = Addressees(game, "blue")
    written = addressees.name_for(addressees.all[-1])
    assert list(play(game, f"Side: blue\n{written}: fire").turns[0].moves) == ["odd"]


def test_endless_orders_are_refused():
    assert faults(table(), "Side: blue\nJeep: move F7,\n" + "F7,\n" * 20_000)[0].endswith(
        "the limit of 5,000 lines"
    )


def test_one_line_may_order_several():
    game = play(table(), "Jeep, tank and Cover party: move 50 m east")
    assert [now(game, name).at for name in ("j1", "tank", "cover")] == [(600, 950), (150, 100), (690, 300)]


def test_everyone_is_each_group_and_lone_unit_of_the_side_once():
    before = table(FOE)
    game = play(before, "Side: blue\nEveryone: move 50 yards east")
    moved = {unit.id: now(game, unit.id).at[0] - unit.at[0] for unit in before.units}
    assert moved == pytest.approx({unit.id: 45.72 * (unit.side == "blue") for unit in before.units})


def test_a_unit_sent_to_where_it_stands_has_arrived():
    game = table()
    turn = resolved(game, read_orders(game, "Jeep: move F10", "blue").orders)
    assert (turn.notes, turn.game.turns[0].moves) == ([], {})


def test_a_side_is_told_why_its_own_unit_takes_no_orders():
    late = {"id": "late", "name": "Sappers", "side": "blue", "at": [5, 5], "arrives": 2}
    game = table(late, FOE | {"arrives": 2}, turns=[{"remove": ["j1"]}])
    *own, enemy = faults(game, "Side: blue\nJeep: halt\nsappers: halt\nTiger: halt")
    assert own == ["line 2: Jeep is out of action", "line 3: Sappers arrive only at the end of turn 2"]
    assert 'no unit "Tiger"' in enemy


def test_a_contact_is_where_the_side_last_saw_it_and_only_the_referee_is_told_who_it_is():
    game = wall_game()
    [marker] = side_map(game, "blue", 3).contact_markers
    orders = read_orders(game, "Post: smoke infantry #1; fire at Infantry #1", "blue").orders
    turn = resolved(game, orders)
    [smoke] = turn.game.turns[-1].add.terrain
    assert smoke.shape.centroid.coords[0] == pytest.approx(marker.at, abs=0.01)
    assert marker.at != now(game, "scout").at
    assert turn.notes == ["Post fires at Infantry #1 (#1 is Scout)."]
    assert turn.game.turns[-1].messages == {}
    assert "unknown place" in faults(game, "Side: blue\nPost: face Infantry #2")[0]
