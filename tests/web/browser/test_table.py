"""The table, as players and the GM use it."""

import pytest
from playwright.sync_api import expect

from tests.web.browser.support import PHONE, get_button, get_link, get_var_value
from tests.web.support import VAULT, Server, assert_success

LOCK_OPTIONS = {"settings": {"intel": True}, "faces": [14, 1, 7, 5, 6]}


def submit_ruling(page, var, new_value):
    page.get_by_label("Var to change").select_option(var)
    page.get_by_label("New value").fill(new_value)
    get_button(page, "Set").click()


def test_two_players_at_once_by_touch_and_by_keyboard(server, page_opener):
    table = server.start("race", faces=["hit+hit", "hit+heat", "blank", "hit+hit"])
    runner, warden = (
        page_opener(table.get_link("runner"), **PHONE),
        page_opener(table.get_link("warden")),
    )
    expect(warden.locator("#prompt")).to_have_text("Waiting for runner…")
    expect(warden.locator("#gm")).to_be_hidden()
    get_button(runner, "Rush").tap()
    expect(warden.locator(".die title")).to_have_text(["hit+hit", "heat+hit", "blank"])
    expect(warden.locator(".tally")).to_contain_text("3 hit")
    get_button(warden, "Why?").focus()
    warden.keyboard.press("Tab")
    expect(get_button(warden, "Probe")).to_be_focused()
    warden.keyboard.press("Enter")
    for page in runner, warden:
        expect(page.locator("#log .outcome")).to_have_text("Sealed")
        expect(page.locator("#log .move")).to_have_count(2)
    assert runner.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_from_the_lobby_to_a_player_and_the_next_encounter(server, page_opener):
    gm = page_opener(server.link)
    gm.locator(".shelf").get_by_text("The vault dial").click()
    expect(gm.locator("#odds")).to_contain_text("exactly 19/24")
    gm.get_by_label("Skill").fill("5")
    gm.locator("#inputs").get_by_label("Make").select_option("cheap")
    expect(gm.locator("#odds .headline")).to_have_text("100% to win")
    get_button(gm, "Start the game").click()
    get_button(gm, "Invite").click()
    assert gm.locator("[data-seat=thief] img").evaluate("img => img.decode().then(() => true)")
    thief = page_opener(gm.get_by_label("Link for thief").input_value(), **PHONE)
    get_button(gm, "Done").click()

    expect(thief.locator(".tile")).to_have_text(["tries2"])
    expect(gm.locator(".tile.secret")).to_be_visible()
    gm.get_by_label("View as").select_option("thief")
    expect(gm.locator(".tile")).to_have_text(["tries2"])
    gm.get_by_label("View as").select_option("gm")
    expect(gm.locator(".tile.secret")).to_be_visible()

    expect(get_button(thief, "Hint")).to_be_hidden()
    gm.get_by_label("Players may ask for hints").check()
    get_button(thief, "Hint").tap()
    expect(thief.locator("#advice")).to_contain_text("(best)100%")

    submit_ruling(gm, "notch", "3")
    expect(get_var_value(gm, "notch")).to_have_text("3")
    expect(gm.get_by_label("New value")).to_have_value("")
    expect(gm.locator("#log .ruling")).to_have_count(1)
    get_button(thief, "3").tap()
    get_link(gm, "Next encounter").click()
    expect(gm.get_by_label("Skill")).to_have_value("5")
    get_button(gm, "Start the game").click()
    get_link(thief, "Next encounter").tap()
    expect(thief.locator("#prompt")).to_have_text("Your move")
    expect(get_button(thief, "Hint")).to_be_visible()


def test_the_gm_sees_the_secret_sequence_and_a_new_one_is_used(server, page_opener):
    table = server.start("crack-hack-smack", faces=[9, "hack", "smack", "hack"])
    gm = page_opener(table.get_link("gm"))
    expect(get_var_value(gm, "sequence")).to_have_text("hack, smack, hack")
    submit_ruling(gm, "sequence", "crack, hack, smack")
    expect(get_var_value(gm, "sequence")).to_have_text("crack, hack, smack")
    for move in ("crack", "hack", "smack"):
        table.move("hacker", move)
    expect(gm.locator("#log .outcome")).to_have_text("Opened")
    expect(get_var_value(gm, "errors")).to_have_text("0")


def test_a_double_tap_on_start_a_move_or_undo_acts_once(server, page_opener):
    def tap_twice(name):
        """Tap the button `name` twice, the second time after the first tap's response."""
        expect(get_button(gm, name)).to_be_enabled()
        gm.clock.pause_at(gm.evaluate("Date.now()") / 1000 + 1)
        box = get_button(gm, name).bounding_box()
        with gm.expect_response(
            lambda response: response.request.method == "POST" and "odds" not in response.url
        ):
            gm.mouse.click(box["x"] + 9, box["y"] + 9)
        gm.clock.run_for(200)
        gm.mouse.click(box["x"] + 9, box["y"] + 9)
        gm.clock.resume()

    gm = page_opener(server.get_page_url(ruleset="stakeout"))
    gm.clock.install()
    gm.get_by_label("Name of this game").fill("Tapped twice")
    tap_twice("Start the game")
    get_button(gm, "Pace").click()
    tap_twice("Pace")
    tap_twice("Undo")
    get_button(gm, "Settle").click()
    expect(gm.locator("#log .move b")).to_have_text(["pace", "pace", "settle"])
    expect(gm.locator("#log .undo")).to_have_count(1)
    assert [summary["name"] for summary in assert_success(server.call("GET", "games"))].count(
        "Tapped twice"
    ) == 1


def test_no_secret_is_in_sight_while_inviting(server, page_opener):
    table = server.start("vault", settings={"notch": 7734})
    gm = page_opener(table.get_link("gm"))
    expect(gm.locator("body")).to_contain_text("7734", use_inner_text=True)
    get_button(gm, "Invite").click()
    expect(gm.locator("[data-seat]")).to_have_count(2)
    assert "7734" not in gm.locator("body").inner_text()
    assert table.tokens["gm"] not in gm.content()


def test_why_explains_the_public_roll(server, page_opener):
    thief = page_opener(server.start("vault", faces=[4, 1, 2, 3]).get_link("thief"))
    get_button(thief, "Force").click()
    expect(thief.locator("#log .outcome")).to_have_text("Jammed")
    get_button(thief, "Why?").click()
    expect(thief.locator("#advice")).to_contain_text("1 + 2 + 2 = 5, against target 9")
    get_button(thief, "Rule by rule").click()
    expect(thief.locator("#advice")).to_contain_text("2d6 + skill (2) = 5")


def test_an_old_refusal_goes_with_the_next_move(server, page_opener):
    table = server.start("vault", faces=[4])
    gm = page_opener(table.get_link("gm"))
    get_button(gm, "Undo").click()
    expect(gm.get_by_role("alert")).to_contain_text("no move to take back")
    table.move("thief", "guess 1")
    expect(gm.get_by_role("alert")).to_have_count(0)


def test_a_clock_fills_and_the_page_survives_a_restart(tmp_path, page_opener):
    text = VAULT.read_text().replace("  tries: 2", "  tries: {start: 3, range: 0..4}")
    with Server(tmp_path / "games.db") as server:
        table = server.start(text=text, faces=[4])
        page = page_opener(table.get_link("thief"))
        expect(page.locator(".clock circle")).to_have_count(4)
        expect(page.locator(".clock .full")).to_have_count(3)
    expect(page.locator("#offline")).to_be_visible()
    get_button(page, "1").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    with Server(tmp_path / "games.db", port=server.port) as table.server:
        expect(page.locator("#offline")).to_be_hidden()
        expect(page.get_by_role("alert")).to_have_count(0)
        table.move("gm", "guess 1")
        expect(page.locator(".clock .full")).to_have_count(2)
        expected_texts = ["Tries left: 3.", "Higher.", "Tries left: 2."]
        expect(page.locator("#log .say")).to_have_text(expected_texts)


def test_undone_events_are_struck_out(server, page_opener):
    table = server.start("vault", faces=[2], settings={"tries": 9})
    thief = page_opener(table.get_link("thief"))
    for move in ("1", "3"):
        table.move("thief", move)
    assert_success(table.post("gm", "undo"))
    table.move("thief", "4")
    for _ in ("as it happens", "after a reload"):
        expect(thief.locator("#log del")).to_have_text(["thiefguess 3", "Lower.", "Tries left: 7."])
        expect(thief.locator(".undone").first).to_have_css("text-decoration-line", "line-through")
        thief.reload()


def test_every_var_and_the_moves_fit_on_a_phone(server, page_opener):
    page = page_opener(server.start("slicing").get_link("intruder"), **PHONE)
    expect(page.locator("[data-var=access_penalty]")).to_be_attached()
    for element in [*page.locator(".tile").all(), page.locator("#dock")]:
        expect(element).to_be_in_viewport(ratio=0.99)


def test_on_a_phone_the_dice_and_keys_stay_in_sight(server, page_opener):
    table = server.start("keys-and-locks", **LOCK_OPTIONS)
    for lock in range(20, 30):
        assert_success(table.post("gm", "rulings", set="lock", to=str(lock)))
    page = page_opener(table.get_link("hacker"), **PHONE)
    expect(page.locator("#log .ruling")).to_have_count(10)
    for element in [*page.locator(".latest .die, .key").all(), page.locator(".ruling").last]:
        expect(element).to_be_in_viewport(ratio=0.95)
    expect(page.locator(".latest .die")).to_have_count(5)


def test_a_formula_is_entered_by_tapping_and_survives_a_ruling(server, page_opener):
    table = server.start("keys-and-locks", **LOCK_OPTIONS)
    page = page_opener(table.get_link("hacker"), **PHONE)
    for name in ("6", "times", "6", "Play"):
        get_button(page, name).tap()
    expect(page.locator("#refusal")).to_contain_text("more often than you have it")
    for name in ("rub out", "5", "plus", "7"):
        get_button(page, name).tap()
    assert_success(table.post("gm", "rulings", set="lock", to="40"))
    expect(page.locator("#log .ruling")).to_have_count(1)
    expect(page.locator(".formula")).to_have_value("6×5+7")
    for name in ("plus", "1"):
        get_button(page, name).tap()
    expect(page.locator(".key.used")).to_have_count(4)
    get_button(page, "Play").tap()
    expect(page.locator("#log .outcome")).to_have_text("Success")


@pytest.mark.parametrize("to", ["2.5", "-3"])
def test_a_ruling_that_no_rule_could_make_is_refused(server, page_opener, to):
    gm = page_opener(server.start("slicing").get_link("gm"))
    submit_ruling(gm, "boosts[intruder]", to)
    expect(gm.locator("#ruling-refusal")).to_contain_text("boosts")
    expect(get_var_value(gm, "boosts")).to_have_text(["0", "0"])


def test_dice_are_kept_by_tapping_and_the_score_shows(server, page_opener):
    page = page_opener(
        server.start("triples", faces=[5, 2, 5, 5], hints=True).get_link("player"), **PHONE
    )
    get_button(page, "Hint").tap()
    # Two fives and a fresh die: 13.5 on average, and 15 more one time in six.
    expect(page.locator("#advice .good")).to_have_text("keep 5, 5 (best)16")
    for pick in get_button(page, "5").all():
        pick.tap()
    expect(page.locator("[aria-pressed=true]")).to_have_count(2)
    get_button(page, "Play").tap()
    expect(page.locator("#log .move b")).to_have_text("keep 5, 5")
    expect(page.locator("#prompt")).to_have_text("The score is 30")


def test_choosing_together_shows_who_is_awaited(server, page_opener):
    table = server.start("standoff", hints=True)
    runner, ice = page_opener(table.get_link("runner")), page_opener(table.get_link("ice"))
    expect(runner.locator("#waiting")).to_have_text("Still choosing: runner and ice")
    get_button(ice, "Hint").click()
    expect(ice.locator("#advice .chance", has_text="% of the time")).to_have_count(3)
    get_button(ice, "vent").click()
    expect(ice.locator("#prompt")).to_have_text("Waiting for runner…")
    expect(runner.locator("#waiting")).to_have_text("Still choosing: runner")
    expect(runner.locator("#log li")).to_have_count(0)
    get_button(runner, "vent").click()
    expect(ice.locator("#log .outcome")).to_have_text("Caught")


def test_markup_in_a_ruleset_or_a_move_stays_text(server, page_opener):
    markup = "<u>under</u>"
    text = VAULT.read_text().replace("The vault dial", markup).replace("Higher.", markup)
    table = server.start(text=text, faces=[4])
    assert_success(table.post("thief", "moves", move="1"))
    page, lobby = page_opener(table.get_link("gm")), page_opener(server.link)
    submit_ruling(page, "notch", markup)
    for selector in ("#title", "#log", "#ruling-refusal"):
        expect(page.locator(selector)).to_contain_text(markup)
    expect(lobby.locator("#games")).to_contain_text(markup)
    assert page.locator("u").count() == lobby.locator("u").count() == 0


def test_one_device_goes_round_the_seats_and_shows_nothing_between_them(server, page_opener):
    page = page_opener(server.start("standoff").get_link("gm"), **PHONE)
    page.get_by_label("View as").select_option("In turn")
    get_button(page, "I am runner").tap()
    get_button(page, "side").tap()
    get_button(page, "Ice is next: pass it on").tap()
    expect(page.locator("#table")).to_have_count(0)
    get_button(page, "I am ice").tap()
    expect(page.locator("#prompt")).to_have_text("Your move")
    expect(page.locator("#log")).not_to_contain_text("side")
    expect(page.locator("#gm")).to_have_count(0)
    get_button(page, "side").tap()
    expect(page.locator("#log .outcome")).to_have_text("Caught")
    expect(get_link(page, "Next encounter")).to_be_visible()
