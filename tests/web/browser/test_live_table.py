"""The game screen at a real table: dice, notes, rosters, bots, and small screens."""

import pytest
from playwright.sync_api import expect

from tests.web.browser.support import PHONE, block_requests, get_button, get_link
from tests.web.support import assert_success

LANDSCAPE = PHONE | {"viewport": {"width": 667, "height": 375}}
# The page ignores a second submission within this interval.
DOUBLE_TAP_MS = 450
# Ilsa, Tomas and the ogre act in that order.
INITIATIVE = [20, 10, 1]
# Three successes and three threats, on an Access check.
THREATENED_PASS = ["success", "success+success", "blank", "threat+threat", "threat"]

MARKET = """
hackdsl: 1
vars:
  coins: {title: Purse, start: 15 / 2, range: 0..10}
  debts: {each: "who in [smith, baker]", start: 15 / 2}
states:
  stall_2:
    title: At the stall
    actions:
      haggle_hard:
        title: Drive a bargain
        args: {offer: {text: What do you offer}}
        say: "You offer {offer}."
      walk: {go: gone}
outcomes: {gone: {title: Empty-handed}}
score: coins
"""


def test_a_player_enters_real_dice_while_the_others_roll_on_screen(server, page_opener):
    table = server.start("skirmish", faces=INITIATIVE)
    ilsa = page_opener(table.get_link("Ilsa"), **PHONE)
    with ilsa.expect_response("**/table/dice"):
        ilsa.get_by_label("I roll my own dice").check()
    get_button(ilsa, "Ogre").tap()
    expect(ilsa.locator("#prompt")).to_have_text("Ilsa, attack: 1d20+5")
    ilsa.get_by_label("Total, with the +5").fill("30")
    get_button(ilsa, "Enter").tap()
    expect(ilsa.locator("#refusal")).to_contain_text("cannot total")
    ilsa.get_by_label("Total, with the +5").fill("17")
    get_button(ilsa, "Enter").tap()
    expect(ilsa.locator("#prompt")).to_have_text("Ilsa, damage: 1d6+2")
    ilsa.reload()
    get_button(ilsa, "Roll on screen").tap()
    expect(ilsa.locator("#log .say")).to_contain_text("Ilsa hits Ogre")
    assert "roll_request" not in table.move("Tomas", "attack Ogre")["view"]


def test_symbol_dice_are_tapped_and_why_says_that_the_check_passed(server, page_opener):
    table = server.start("slicing", dice="ask")
    table.move("intruder", "access")
    page = page_opener(table.get_link("intruder"), **PHONE)
    for roll_count, faces in enumerate([["success"], ["success + success", "blank"]], 1):
        for face in faces:
            get_button(page, face).tap()
        expect(page.locator(".roll")).to_have_count(roll_count)
        page.wait_for_timeout(DOUBLE_TAP_MS)
    assert_success(table.post("intruder", "dice", faces=THREATENED_PASS[3:]))
    expect(page.locator("#log")).to_contain_text("A stray packet")
    get_button(page, "Why?").tap()
    expect(page.locator("#advice")).to_contain_text("success 3, against 0: passed")


def test_the_tracker_follows_the_fight_and_the_gms_roster_changes(server, page_opener):
    table = server.start("skirmish", faces=[*INITIATIVE, 15, 2])
    gm, tomas = page_opener(table.get_link("gm")), page_opener(table.get_link("Tomas"), **PHONE)
    gm.locator("[data-roster=foes] summary").click()
    get_button(gm, "Add a row").click()
    gm.get_by_label("health", exact=True).fill("5")
    get_button(gm, "Add").click()
    expect(tomas.locator("#tracker .name")).to_have_text(["Ilsa", "Ogre 2", "Tomas", "Ogre"])
    assert_success(table.post("gm", "rulings", set="health[Ilsa]", to="0"))
    expect(gm.locator("#prompt")).to_have_text("Ogre 2's turn")
    expect(tomas.locator("#tracker [aria-current]")).to_contain_text("Ogre 2Health 5/5")
    expect(tomas.locator("#tracker .fallen")).to_contain_text("Ilsa")
    get_button(gm, "Edit Ogre").click()
    gm.get_by_label("health", exact=True).fill("40")
    gm.get_by_label("armour", exact=True).fill("9")
    get_button(gm, "Change").click()
    expect(tomas.locator("#log .ruling").last).to_have_text("The GM sets Ogre's armour to 9.")
    expect(tomas.locator("[data-creature=Ogre]")).to_contain_text("40/40")
    assert_success(table.post("gm", "rulings", roster="party", add_row="Ilsa 2"))
    get_button(gm, "Invite").click()
    expect(gm.get_by_label("Link for Ilsa 2")).to_be_visible()


def test_the_tracker_shows_the_effects_in_force(server, page_opener):
    table = server.start("brawl", faces=[1])
    page = page_opener(table.get_link("Brann"))
    expect(page.locator("[data-creature=Brann] .chip")).to_have_text(["Action surge"])
    table.move("Brann", "rally")
    expect(page.locator("[data-creature=Brann] .chip")).to_have_count(0)


def test_notes_and_free_rolls_reach_only_their_audience(server, page_opener):
    table = server.start("skirmish", faces=[*INITIATIVE, 3, 4])
    ilsa = page_opener(table.get_link("Ilsa"))
    ilsa.get_by_label("Note or dice").fill("<b>Run</b>")
    get_button(ilsa, "Note").click()
    expect(ilsa.locator(".player_note")).to_have_text("Ilsa<b>Run</b>")
    ilsa.get_by_label("Show it only to the GM").check()
    ilsa.get_by_label("Note or dice").fill("2d6+1")
    get_button(ilsa, "Roll").click()
    expect(ilsa.locator(".roll .total")).to_have_text("= 8")
    last_events = [table.get_state(seat)["events"][-1]["event"] for seat in ("gm", "Tomas")]
    assert last_events == ["roll", "player_note"]


def test_a_move_shows_before_the_bot_that_follows_it(server, page_opener):
    table = server.start("skirmish", faces=[*INITIATIVE, 2, 2], bots={"Tomas": "random"})
    page = page_opener(server.url)
    release = block_requests(page, "**/bot-moves")
    page.goto(table.get_link("Ilsa"))
    get_button(page, "Ogre").click()
    for _ in ("at once", "after a reload"):
        expect(page.locator("#log .say")).to_have_text(["Ilsa misses Ogre."])
        expect(page.locator("#prompt")).to_have_text("Waiting for Tomas…")
        page.reload()
    release()
    page.reload()
    expect(page.locator("#prompt")).to_have_text("Waiting for GM (Ogre)…")


def test_titles_decimals_free_text_and_why_after_go_to(server, page_opener):
    gm = page_opener(server.start(text=MARKET).get_link("gm"))
    expect(gm.locator("#board").locator("b, text")).to_have_text(["7.5"] * 3)
    gm.get_by_label("What do you offer").fill("my hat")
    get_button(gm, "Play").click()
    expect(gm.locator("#log .move b")).to_have_text("Drive a bargain: my hat")
    places = gm.get_by_label("State or outcome to go to")
    expect(places.locator("option")).to_have_text(["At the stall", "Empty-handed"])
    places.select_option("gone")
    get_button(gm, "Go to").click()
    expect(gm.locator("#prompt")).to_have_text("The score is 7.5")
    get_button(gm, "Why?").click()
    expect(gm.locator("#advice")).to_contain_text("The GM moved play to Empty-handed")
    gm.goto(server.link)
    expect(gm.locator("#games .chip").first).to_have_text("Empty-handed")


def test_each_side_gets_its_own_banner_and_one_game_stays_live(server, page_opener):
    table = server.start("slicing")
    assert_success(table.post("gm", "rulings", go="succeeded"))
    defender, gm = page_opener(table.get_link("defender")), page_opener(table.get_link("gm"))
    expect(defender.locator(".banner")).to_have_text("You loseFor intruder: Succeeded")
    gm.get_by_label("View as").select_option("intruder")
    expect(gm.locator(".verdict")).to_have_text("You win")
    gm.reload()
    expect(gm.locator(".verdict")).to_have_text("You win")
    following = server.start("skirmish", after=table.id)
    expect(defender.locator("#next-notice")).to_contain_text("no seat called defender")
    assert table.post("gm", "undo").status_code == 409
    expect(get_link(gm, "Next encounter")).to_have_attribute("href", f"#{following.tokens['gm']}")
    get_link(gm, "Next encounter").click()
    expect(gm.locator("#gm")).to_be_visible()
    get_link(defender, "watch it").click()
    expect(defender.locator("#title")).to_have_text("Skirmish")


def is_uncovered(element):
    return element.evaluate("""element => {
        const { left, right, top, bottom } = element.getBoundingClientRect();
        return [top + 2, bottom - 2].every(
            (y) => element.contains(document.elementFromPoint((left + right) / 2, y)));
    }""")


@pytest.mark.parametrize(("device", "font_size"), [(PHONE, 16), (PHONE, 24), (LANDSCAPE, 16)])
def test_the_result_the_keys_and_the_bar_stay_in_sight(server, page_opener, device, font_size):
    slicing = server.start("slicing", faces=THREATENED_PASS)
    slicing.move("intruder", "access")
    page = page_opener(slicing.get_link("intruder"), **device)
    page.evaluate(f"document.documentElement.style.fontSize = '{font_size}px'")
    expect(page.locator("#log .say").last).to_be_in_viewport(ratio=0.95)
    assert is_uncovered(page.locator("#log .say").last)
    lock = server.start("keys-and-locks", settings={"intel": True}, faces=[14, 1, 7, 5, 6])
    page.goto(lock.get_link("gm"))
    for name in ["open bracket", "6", "times", "5", "close bracket"] * 6:
        get_button(page, name).dispatch_event("click")
    for element in page.locator(".key, .formula, .at-table > *").all():
        expect(element).to_be_in_viewport(ratio=0.99)
        assert is_uncovered(element)
    assert page.locator("#title").bounding_box()["width"] > 100
    assert page.locator(".formula").evaluate(
        "input => input.scrollLeft > 0 && input.scrollWidth - input.scrollLeft <= input.offsetWidth"
    )
