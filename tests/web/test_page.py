"""The web page, in a real browser at a phone's size."""

import pytest

import deadground
from deadground.analysis.knowledge.log import ContactLog
from deadground.analysis.orders.reading import read_orders
from deadground.analysis.orders.resolving import resolved
from deadground.render.export.web.document import web_page
from tests.boards import box, make_board
from tests.web.phone import BROWSER, DRIVER, Phone

pytestmark = pytest.mark.skipif(
    not (BROWSER and DRIVER), reason="needs chromium and chromedriver on the PATH"
)

MARKUP = "</script><img src=//x onerror=alert(1)> $x &amp;"
GAME = make_board(
    name=MARKUP,
    size=[1000, 800],
    metres_per_inch=10,
    rules="signature",
    briefing={"situation": MARKUP, "sides": {"blue": "Take the barn."}, "referee": "It is a trap."},
    terrain_types={"bog": {"going": {"foot": 4}}},
    terrain=[
        {"kind": "building", "name": "Barn", "points": box(400, 100, 450, 300)},
        {"kind": "bog", "points": box(0, 620, 1000, 800)},
    ],
    units=[
        {"id": "jeep", "name": "Jeep", "side": "blue", "type": "vehicle", "at": [150, 350], "move": 200},
        {"id": "party", "name": MARKUP, "side": "blue", "at": [300, 600], "move": 100},
        {"id": "tank", "name": "Tiger", "side": "red", "type": "afv", "at": [650, 250]},
    ],
    turns=[{"moves": {"jeep": {"at": [250, 250]}}, "messages": {"blue": "Mind the bog."}}],
)


@pytest.fixture(scope="module")
def browser():
    phone = Phone()
    yield phone
    phone.browser.quit()


@pytest.fixture(scope="module")
def page(qapp, tmp_path_factory):
    path = tmp_path_factory.mktemp("web") / "blue.html"
    path.write_bytes(web_page(ContactLog(GAME), "blue", 1, "colour"))
    return path


@pytest.fixture
def phone(browser, page):
    yield browser.open(page, GAME)
    browser.browser.execute_script("localStorage.clear()")
    assert browser.complaints == []


def test_it_has_the_report_and_the_briefing_and_users_text_stays_text(phone):
    assert phone.browser.title == f"{MARKUP} · Blue"
    assert "From the referee: Mind the bog." in phone.text("#report")
    assert "in G3" in phone.text("#report")
    phone.press("Briefing")
    assert MARKUP in phone.text("#briefing") and "Take the barn." in phone.text("#briefing")
    assert not any(secret in phone.browser.page_source for secret in ("trap", "Tiger"))
    assert phone.browser.execute_script(
        "return [document.images.length, performance.getEntriesByType('resource')]"
    ) == [0, []]


def test_a_finger_pans_and_two_pinch_about_the_ground_between_them(phone):
    x, y = phone.pixel((500, 400))
    before = phone.pixel((600, 400))[0] - x
    phone.touch(((x - 20, y), (x - 60, y)), ((x + 20, y), (x + 60, y)))
    assert phone.pixel((500, 400)) == pytest.approx((x, y), abs=1)
    assert phone.pixel((600, 400))[0] - x == pytest.approx(3 * before, rel=0.02)
    phone.touch(((x, y), (x + 50, y - 30)))
    assert phone.pixel((500, 400)) == pytest.approx((x + 50, y - 30), abs=1)
    assert phone.shown("#report")
    phone.press("Show the whole table")
    assert phone.pixel((500, 400)) == pytest.approx((x, y), abs=1)


def test_a_button_works_straight_after_a_flick(phone):
    x, y = phone.pixel((500, 400))
    phone.touch(((x - 20, y), (x - 60, y)), ((x + 20, y), (x + 60, y)))
    phone.flick((x - 100, y), (x + 150, y))
    phone.press("Show the whole table")
    assert phone.pixel((500, 400)) == pytest.approx((x, y), abs=1)


def test_a_unit_s_view_and_contacts_follow_the_turns(phone):
    def is_lit(at):
        script = "return document.querySelector(document.querySelector('#lit use').getAttribute('href'))"
        return phone.browser.execute_script(f"{script}.isPointInFill(new DOMPoint({4 * at[0]}, {4 * at[1]}))")

    phone.tap((250, 250))
    assert "Not seen" in phone.text("#units") and "Barn" in phone.text("#units")
    assert phone.shown(".earshot")
    places = [(650, 250), (600, 600), (100, 100), (900, 100), (900, 380)]
    assert list(map(is_lit, places)) == [
        deadground.look(deadground.at_turn(GAME, 1), "jeep", at).seen for at in places
    ]
    phone.press("Previous turn")
    assert phone.text("#turn") == "Start, 12:00"
    assert list(map(is_lit, places)) == [deadground.look(GAME, "jeep", at).seen for at in places]


def test_it_measures_between_two_taps(phone):
    phone.press("Measure")
    phone.tap((255, 255), (645, 245))
    assert phone.text("#hint") == '400 m (40"), C3 to G3'


def test_orders_are_tapped_out_kept_over_a_reload_and_can_be_played(phone, page):
    phone.press("Orders")
    phone.tap((250, 250), (250, 350), (320, 350))
    phone.pick("Face", "north-east")
    phone.press("Smoke")
    phone.tap((350, 400))
    assert not phone.shown(".warning")
    phone.press("Done")
    phone.press("Show the whole table")
    phone.tap((300, 600))
    phone.press("Fire")
    text = phone.orders
    phone.open(page, GAME).press("Orders")
    assert phone.orders == text
    phone.press("Copy")
    assert phone.text("#hint").startswith("Copied")
    side, orders, faults = read_orders(GAME, text)
    game = resolved(GAME, orders).game
    jeep, party, _ = deadground.at_turn(game, 2).units
    assert (side, faults, jeep.facing, party.fired) == ("blue", [], 45, True)
    assert (*game.turns[1].moves["jeep"]["via"][0], *jeep.at) == pytest.approx((250, 350, 320, 350), abs=3)
    assert game.turns[1].add.terrain[0].shape.centroid.coords[0] == pytest.approx((350, 400), abs=3)


def test_it_warns_of_a_move_that_is_too_long_or_that_the_going_makes_so(phone):
    phone.press("Orders")
    phone.tap((300, 600))
    for path, is_too_long in (([(380, 600)], False), ([(380, 600), (300, 540)], True), ([(300, 680)], True)):
        phone.press("Clear")
        phone.tap(*path)
        assert bool(phone.shown(".warning")) == is_too_long


def test_without_scripts_the_map_and_the_report_still_show(browser, page):
    browser.open(page, GAME, scripts=False)
    assert browser.find("#map").size["width"] == 390
    assert [label.text for label in browser.shown(".label.unit")][::2] == ["Jeep", "Tank #1"]
    assert "Tank #1" in browser.text("#report") and not browser.shown("button")
