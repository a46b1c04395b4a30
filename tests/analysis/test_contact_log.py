from deadground.analysis.knowledge.chart import contact_chart
from deadground.analysis.knowledge.log import ContactLog
from deadground.analysis.knowledge.reports import report_text, side_turn
from deadground.analysis.knowledge.side_map import side_map
from deadground.analysis.movement.ways import Stretch, exposures
from tests.boards import box, make_board
from tests.games import POST, WALL, game


def test_an_enemy_that_hides_again_leaves_a_marker_where_it_was_seen():
    maps = [side_map(game(), "blue", turn) for turn in range(4)]
    assert [[unit.id for unit in board.units] for board in maps] == [
        ["post"],
        ["post", "contact-1"],
        ["post"],
        ["post"],
    ]
    markers = [[(one.kind, one.at, one.text) for one in board.contact_markers] for board in maps]
    # The line from (500, 1000 - 50 t) to (900 + 100 t, 1300 - 700 t) meets the wall's end at t = 0.4146.
    assert (markers[0], markers[3]) == ([], [("last-seen", (941.5, 1009.8), "Infantry #1, turn 2")])


def test_reports_give_each_change_in_the_map_s_unit():
    log = ContactLog(game().replace(length_unit="inches"))
    assert [report_text(log, "blue", turn) for turn in range(3)] == [
        "Start, 12:00: No contact.",
        'Turn 1, 12:10: Post sees Infantry #1, 10" to the south-east, in J14, moving (new).\n'
        "Infantry #1 first showed in J11.",
        'Turn 2, 12:20: Lost from sight: Infantry #1, 8.9" to the east of Post, in J11.',
    ]


def test_a_sound_gives_a_rough_bearing_and_neither_a_name_nor_a_number():
    gun = {"side": "red", "at": [820, 900], "weapon": {"kind": "hmg"}, "status": ["fired"]}
    guns = [gun | {"id": "one"}, gun | {"id": "two", "at": [822, 902]}]
    board = make_board(
        rules="signature", terrain=[WALL], units=[POST | {"at": [720, 1000], "traits": ["veteran"]}, *guns]
    )
    assert side_turn(ContactLog(board), "blue", 0).sentences == [
        "Post hears a heavy machine gun to the north-east."
    ]
    [sound] = side_map(board, "blue").contact_markers
    assert (sound.kind, sound.at, sound.text) == ("sound", (720, 1000), "a heavy machine gun")
    assert abs(sound.bearing - 45) <= sound.half_width


def test_only_a_unit_removed_in_plain_sight_is_known_to_be_gone():
    whole = game()
    watched = whole.replace(turns=(whole.turns[0], whole.turns[2].replace(remove=("scout",))))
    assert side_turn(ContactLog(watched), "blue", 2).sentences == ["Out of action: Infantry #1."]
    assert side_map(watched, "blue", 2).contact_markers == ()
    unwatched = whole.replace(turns=(*whole.turns[:2], whole.turns[2].replace(remove=("scout",))))
    assert side_map(unwatched, "blue", 3) == side_map(whole, "blue", 3)


def test_a_side_is_not_told_how_many_more_a_squad_has():
    squad = [
        {"id": f"m{y}", "group": "Rifles", "side": "red", "at": [900, y], "noise": 0}
        for y in (1300, 500, 400)
    ]
    board = make_board(rules="signature", terrain=[WALL], units=[POST, *squad])
    assert side_turn(ContactLog(board), "blue", 0).sentences == [
        'Post sees Infantry #1, 500 m (10") to the south-east, in J14.'
    ]


def test_dawn_the_weather_and_one_s_own_reserves_are_news():
    units = [POST | {"arrives": 1}, {"id": "foe", "side": "red", "at": [1900, 0], "arrives": 1, "noise": 0}]
    turns = [{"conditions": {"time": "06:20", "weather": "fog"}}]
    board = make_board(
        rules="signature", terrain=[WALL], conditions={"time": "03:00"}, units=units, turns=turns
    )
    news = ["Dawn breaks.", "The weather is now fog.", "Post arrives.", "No contact."]
    assert side_turn(ContactLog(board), "blue", 1).sentences == news


def test_a_side_is_told_of_its_own_losses():
    squads = [
        {"id": f"{group}{n}", "group": group, "side": "blue", "at": [100 + 20 * n, y]}
        for group, y in (("Rifles", 100), ("Scouts", 200))
        for n in range(3)
    ]
    gone = ["post", "Rifles0", "Rifles2", "Scouts0", "Scouts1", "Scouts2"]
    board = make_board(units=[POST, *squads], turns=[{"remove": gone}, {}])
    assert [side_turn(ContactLog(board), "blue", turn).sentences for turn in (1, 2)] == [
        ["Own losses: Post; 2 of Rifles; Scouts.", "No contact."],
        ["No contact."],
    ]


def test_smoke_that_another_laid_is_news_once_however_it_drifts():
    def smoke(name, side, x, y):
        return {"id": name, "kind": "smoke", "side": side, "lasts": 3, "points": box(x, y, x + 40, y + 40)}

    laid = [
        smoke("seen", "red", 630, 1230),
        smoke("hidden", "red", 1500, 300),
        smoke("own", "blue", 200, 200),
    ]
    board = make_board(
        rules="signature",
        terrain=[WALL],
        units=[POST],
        conditions={"wind": 180, "wind_speed": 10},
        turns=[{"add": {"terrain": laid}}, {}],
    )
    assert [side_turn(ContactLog(board), "blue", turn).sentences for turn in (1, 2)] == [
        ["Smoke shows in G13.", "No contact."],
        ["No contact."],
    ]


def test_the_referee_s_report_says_who_each_contact_is():
    assert "first showed in J11. (#1 is Scout)\n" in report_text(ContactLog(game()), None, 1)


def test_the_chart_says_who_is_seen_when_and_by_whom():
    post, scout = contact_chart(ContactLog(game()))
    assert scout.cells == dict.fromkeys((1, 2), ("seen", "post", "scout"))
    assert (scout.name, scout.first("seen"), scout.passing) == ("Scout", 1, {2})
    assert [row.name for row in post.observers.values()] == ["Scout"]


def stretches(*spans):
    return [Stretch(start, end, (), tuple(watchers), True) for start, end, watchers in spans]


def test_fragments_of_exposure_are_joined():
    route = stretches((90, 93, "a"), (93, 96, ""), (96, 120, "b"), (120, 200, ""), (200, 300, "a"))
    found = [(one.start, one.end, one.seen, one.watchers) for one in exposures(route, 100)]
    assert found == [(90, 120, 27, ("b", "a")), (200, 300, 100, ("a",))]
    many = exposures(stretches(*((start, start + 3, "a") for start in range(0, 4000, 100))), 100)
    assert (len(many), sum(one.seen for one in many)) == (5, 120)
