"""The lobby: setting up, odds, rosters, balance and the next encounter."""

import json
import shutil
from fractions import Fraction
from random import Random

from playwright.sync_api import expect

import hackdsl
from hackdsl.util.percentages import format_percent, format_percent_interval
from tests.web.browser.support import (
    PASTE_SCRIPT,
    block_requests,
    get_button,
    get_link,
    get_var_value,
)
from tests.web.support import VAULT, Server, Table, assert_success


def get_newest_table(server):
    return Table(server, assert_success(server.call("GET", "games"))[0])


def start_crack_game(server, *moves, **fields):
    settings = {"test": "failure", "sequence": ["crack", "hack", "smack"]}
    table = server.start("crack-hack-smack", settings=settings, **fields)
    for move in moves:
        table.move("hacker", move)
    return table


def get_roster_cells(page):
    return page.locator(".roster td input").evaluate_all("cells => cells.map(c => c.value)")


def test_the_gms_link_opens_the_lobby_and_an_outdated_key_asks_for_it(server, page_opener):
    page = page_opener(f"{server.url}/#key=outdated")
    expect(page.locator("main")).to_contain_text("not this server's")
    page.get_by_label("The GM's link").fill(server.link)
    get_button(page, "Open the lobby").click()
    expect(get_button(page, "Resume a save")).to_be_visible()
    page = page_opener(server.url)
    expect(page.locator("h1")).to_have_text("The lobby is the GM's")
    page.goto(server.link)
    expect(get_button(page, "Resume a save")).to_be_visible()
    assert server.key not in page.url


def test_a_save_is_downloaded_and_uploaded_with_its_name_and_hints(server, page_opener):
    table = server.start("vault", faces=[4], hints=True, name="Friday")
    table.move("thief", "guess 1")
    page = page_opener(table.get_link("gm"))
    with page.expect_download() as download:
        get_button(page, "Download save").click()
    assert hackdsl.open_game(download.value.path()).view("gm") == table.get_state("gm")["view"]
    page.goto(server.link)
    page.locator("#save-file").set_input_files(download.value.path())
    expect(page.locator("#log")).to_contain_text("Higher.")
    expect(page.locator("#title")).to_have_text("Friday")
    expect(page.get_by_label("Players may ask for hints")).to_be_checked()


def test_games_have_a_name_a_date_and_their_settings(server, page_opener):
    game = server.start("vault", settings={"skill": 4}, name="The docks").summary
    page = page_opener(server.link, locale="en-GB", timezone_id="UTC")
    row = page.locator(".games li", has=page.locator(f"[href='#{game['tokens']['gm']}']"))
    expect(row).to_contain_text(f"{game['started'][11:16]} · The vault dial · skill 4")
    page.on("dialog", lambda dialog: dialog.accept("The bank"))
    get_button(page, "Rename The docks").click()
    expect(row.get_by_role("link")).to_have_text("The bank")
    get_button(page, "Delete The bank").click()
    expect(row).to_have_count(0)


def test_a_broken_file_is_explained_and_a_new_one_appears(tmp_path, page_opener):
    (tmp_path / "broken.hack.yaml").write_text("hackdsl: 1\ntitel: Oops\n")
    with Server(tmp_path / "games.db", tmp_path) as server:
        page = page_opener(server.link)
        expect(page.locator("#file-faults")).to_contain_text("broken.hack.yaml, line 2")
        expect(page.locator("#file-faults")).to_contain_text("'title'")
        shutil.copy(VAULT, tmp_path)
        expect(page.locator(".shelf").first).to_contain_text("The vault dial")


def test_a_variants_ineffective_override_is_shown(tmp_path, page_opener):
    text = "hackdsl: 1\nextends: crack-hack-smack\nfunctions:\n  errors_to_lok: 3\n"
    (tmp_path / "mine.hack.yaml").write_text(text)
    with Server(tmp_path / "games.db", tmp_path) as server:
        page = page_opener(server.get_page_url(ruleset="mine"))
        expect(page.locator("#file-faults")).to_contain_text("errors_to_lock")


def test_inputs_persist_across_a_change_of_scene_and_a_reload(server, page_opener):
    page = page_opener(server.get_page_url(ruleset="mage-hacking"))
    page.locator("#input-computer").fill("1")
    page.get_by_label("A system that nobody is watching").check()
    for _ in ("at once", "after a reload"):
        expect(page.locator("[value=static]")).to_be_checked()
        expect(page.locator("#input-computer")).to_have_value("1")
        page.reload()
    get_button(page, "Back to the defaults").click()
    expect(page.locator("#input-computer")).to_have_value("3")


def test_old_odds_are_marked_as_stale(server, page_opener):
    page = page_opener(server.get_page_url(ruleset="vault"))
    expect(page.locator("#odds .certainty")).to_have_text("exactly 19/24")
    release = block_requests(page, "**/api/odds")
    page.get_by_label("Skill").fill("0")
    expect(page.locator("#odds .certainty")).to_have_text("Out of date")
    release()
    # The second guess is right always or half the time, which covers 3 of the 4 notches.
    expect(page.locator("#odds .certainty")).to_have_text("exactly 3/4")


def test_bounds_round_outwards_as_at_the_command_line(server, page_opener):
    rng = Random(7)
    probabilities = [
        Fraction(rng.randrange(denominator + 1), denominator)
        for denominator in [7, 1000, 10**30 + 1] * 30
    ]
    probabilities += [Fraction(1, 10**400), 1 - Fraction(1, 10**400), Fraction(0), Fraction(1)]
    formatted = page_opener(server.link).evaluate(
        """async (probabilities) => {
          const { formatPercent, formatPercentRange } = await import("./static/js/numbers.js");
          return probabilities.map((p) => [formatPercent(p), formatPercentRange([p, p])]);
        }""",
        [str(probability) for probability in probabilities],
    )
    assert formatted == [
        [format_percent(probability, 1), format_percent_interval(probability, probability, 1)]
        for probability in probabilities
    ]


def test_an_estimate_shows_its_interval_in_the_odds_and_the_curve(server, page_opener):
    estimate = {"exact": False, "win": "0.839", "method": "found play", "goal": ["opened"]}
    estimate |= {"outcomes": {"opened": "0.839"}, "bounds": {"win": ["0.83009", "1"]}}
    estimate |= {"intervals": {"win": ["0.83499", "0.84301"]}}
    page = page_opener(server.link)
    page.route("**/api/odds", lambda route: route.fulfill(json=estimate))
    page.goto(server.get_page_url(ruleset="vault"))
    expected_text = "≈83.9% to win95% interval 83.4% to 84.4%; bounds 83.0% to 100%; found play"
    expect(page.locator("#odds")).to_have_text(expected_text)
    page.get_by_role("heading", name="Balance").click()
    expect(page.locator(".curves .interval")).to_have_count(6)


def test_a_bluffing_games_odds_say_which_value_is_exact(server, page_opener):
    page = page_opener(server.get_page_url(ruleset="standoff"))
    expect(page.locator("#odds .headline")).to_have_text("41.6% to win")
    expect(page.locator("#odds")).to_contain_text("the figures below may differ")


def test_the_next_encounter_uses_the_carried_values(server, page_opener):
    text = VAULT.read_text().replace(
        "  tries: 2", "  tries: {start: 2, carry: tries}\n  wear: {start: 0, carry: skill}"
    )
    first = server.start(text=text, faces=[4, 1, 1, 1])
    for move in ("guess 1", "force"):
        first.move("thief", move)
    gm = page_opener(server.link)
    gm.goto(first.get_link("gm"))
    get_link(gm, "Next encounter").click()
    expect(gm.locator("#carrying")).to_contain_text("tries 1 · skill 0")
    expect(gm.get_by_label("Skill carried")).to_have_value("0")
    # With one try and no skill, forcing is best: 2d6 reaches 9 in 10 of 36 rolls.
    expect(gm.locator("#odds .certainty")).to_have_text("exactly 5/18")
    get_button(gm, "Start the game").click()
    expect(get_var_value(gm, "tries")).to_have_text("1")


def test_there_is_one_next_encounter_with_the_same_rules_and_ready_to_play(server, page_opener):
    variant = "hackdsl: 1\nextends: crack-hack-smack\nfunctions: {errors_to_lock: 5}\n"
    first = start_crack_game(server, "crack", "hack", "smack", text=variant)
    gm, other = (page_opener(server.get_page_url(after=first.id)) for _ in range(2))
    hacker = page_opener(first.get_link("hacker"))
    expect(other.locator("#carrying")).to_contain_text("over before it begins: opened")
    get_button(gm, "Start the game").click()
    expect(gm.get_by_role("img", name="0 of 5")).to_be_visible()
    expect(gm.locator("#prompt")).to_have_text("Hacker to move")
    second = get_newest_table(server)
    get_button(other, "Start the game").click()
    expect(get_link(other, "Open it")).to_have_attribute("href", f"#{second.tokens['gm']}")
    expect(get_link(hacker, "Next encounter")).to_have_attribute(
        "href", f"#{second.tokens['hacker']}"
    )

    assert_success(server.call("DELETE", f"games/{second.id}"))
    expect(get_link(hacker, "Next encounter")).to_be_hidden()
    gm.goto(first.get_link("gm"))
    get_link(gm, "Next encounter").click()
    get_button(gm, "Start the game").click()
    get_link(hacker, "Next encounter").click()
    expect(hacker.locator("#prompt")).to_have_text("Your move")


def test_a_roster_is_edited_pasted_and_kept_and_the_seats_follow(server, page_opener):
    page = page_opener(server.get_page_url(ruleset="duel"))
    page.on("dialog", lambda dialog: dialog.accept("Tuesdays"))
    get_button(page, "Add a row").click()
    page.get_by_label("Name in row 2").fill("Brann")
    expect(page.locator("#odds")).to_contain_text("are both 'Brann'")
    page.get_by_label("Name in row 2").evaluate(PASTE_SCRIPT, "Wren\t3\t0\r\nO'Dell\t4\t1\r\n")
    expect(page.get_by_label("Name in row 2")).to_have_value("Wren")
    get_button(page, "Remove Brann").click()
    assert get_roster_cells(page) == ["Wren", "3", "0", "O'Dell", "4", "1"]
    # Both miss with probability 7/10 * 5/10.
    expect(page.locator("#odds .certainty")).to_have_text("exactly 13/20")
    get_button(page, "Keep for next time").click()
    page.get_by_label("Name in row 1").evaluate(
        PASTE_SCRIPT, "Our party\n\nLuck\tHero\tAim\n2\tZoë\t5\n"
    )
    expect(page.locator("#odds .certainty")).to_have_text("exactly 7/10")
    assert get_roster_cells(page) == ["Zoë", "5", "2"]
    saved = "\ufeffName;Aim;Luck\r\nFenn;2;1\r\n;;\r\n".encode()
    file = {"name": "party.csv", "mimeType": "text/csv", "buffer": saved}
    page.locator(".roster [type=file]").first.set_input_files(file)
    expect(page.locator("#odds .certainty")).to_have_text("exactly 3/10")
    page.reload()
    expect(page.get_by_label("luck of Fenn")).to_have_value("1")
    get_button(page, "Use Tuesdays").click()
    get_button(page, "Start the game").click()
    get_button(page, "Invite").click()
    expect(page.locator("[data-seat] h3")).to_have_text(["Wren", "O'Dell", "onlooker"])

    table = get_newest_table(server)
    for move in ("aim", "snap"):
        table.move("gm", move)
    get_button(page, "Done").click()
    get_link(page, "Next encounter").click()
    get_button(page, "Start the game").click()
    expect(page.locator("#tracker li")).to_have_text(["WrenArrows 2/3", "O'DellArrows 3/3"])


def test_seats_are_given_to_bots_before_and_during_a_game(server, page_opener):
    page = page_opener(server.get_page_url(ruleset="duel"))
    for _ in range(2):
        get_button(page, "Add a row").click()
    page.get_by_text("Bots", exact=True).click()
    page.get_by_label("Who plays Brann").select_option("Bot: hasty")
    page.get_by_label("Who plays Party 3").select_option("Bot: best play")
    get_button(page, "Start the game").click()
    expect(page.locator("#log .move")).to_have_text(["Brannsnap"])
    page.get_by_text("Bots: 2").click()
    page.get_by_label("Who plays Party 2").select_option("Bot: hasty")
    expect(page.locator("#log .move")).to_have_text(["Brannsnap", "Party 2snap", "Party 3aim"])
    get_link(page, "Next encounter").click()
    expect(page.locator(".setup .bots summary")).to_have_text("Bots: 3")


def test_balance_over_a_roster_cell_beside_tactics(server, page_opener):
    page = page_opener(server.get_page_url(ruleset="duel"))
    page.get_by_label("Players follow").select_option("hasty")
    expect(page.locator("#odds")).to_contain_text("exactly 1/20Best play gives 10.0%")
    page.get_by_role("heading", name="Balance").click()
    page.get_by_label("Brann: aim to").fill("8")
    rows = [f"{aim}5.0%{10 * aim}.0%" for aim in range(1, 9)]
    expect(page.locator(".figures tbody tr")).to_have_text(rows)
    expect(page.locator(".curves circle")).to_have_count(16)

    page.get_by_label("Players follow").select_option("Best play")
    page.get_by_label("Nearest to").fill("99")
    expect(page.locator("#nearest")).to_contain_text("outside the range, of 10.00% to 80.00%")
    page.get_by_label("Nearest to").fill("62")
    expect(page.locator("#nearest b")).to_have_text("Brann: aim 6: 60.00%")
    get_button(page, "Use it").click()
    expect(page.get_by_label("aim of Brann")).to_have_value("6")

    page.get_by_label("Brann: aim to").fill("2")
    page.get_by_label("Against", exact=True).select_option("Brann: luck")
    page.get_by_label("Brann: luck from").fill("0")
    page.get_by_label("Brann: luck to").fill("2")
    squares = [f"{10 * (aim + luck)}.0%" for luck in (0, 1, 2) for aim in (1, 2)]
    expect(page.locator(".heat tbody td")).to_have_text(squares)


def test_a_sweep_can_be_stopped(server, page_opener):
    page = page_opener(server.get_page_url(ruleset="vault"))
    expect(page.locator("#odds .headline")).to_be_visible()
    block_requests(page, "**/api/odds")
    with page.expect_request("**/api/odds") as request_info:
        page.get_by_role("heading", name="Balance").click()
    assert json.loads(request_info.value.post_data)["settings"] == {"skill": 0}
    with page.expect_event("requestfailed"):
        get_button(page, "Stop").click()
    expect(get_button(page, "Go on")).to_be_visible()
