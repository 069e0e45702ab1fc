"""The workbench and the manual."""

from playwright.sync_api import expect

from hackdsl.editor.starters import read_starter_template
from tests.web.browser.support import (
    VARIANT,
    block_requests,
    get_button,
    get_editor,
    get_link,
    get_var_value,
)

# CodeMirror ignores keys for 75 ms after it shows completions.
COMPLETION_DELAY_MS = 100


def open_workbench(server, page_opener, text=None):
    page = page_opener(server.get_page_url(page="workbench", ruleset="vault"))
    expect(get_editor(page)).to_contain_text("vault")
    if text:
        get_editor(page).fill(text)
    return page


def test_a_variant_is_checked_solved_downloaded_and_played(server, page_opener):
    page = open_workbench(server, page_opener, VARIANT.replace("tries: 1", "tries: skil"))
    expect(page.locator(".cm-lintRange-error")).to_have_text("skil")
    expect(page.locator("#faults")).to_contain_text("did you mean 'skill'")
    expect(get_button(page, "Play it")).to_be_disabled()
    get_editor(page).fill(VARIANT)
    expect(page.locator("#odds-before")).to_contain_text("19/24")
    expect(page.locator("#odds-after")).to_contain_text("7/12")
    get_link(page, "Balance").click()
    # With one try, forcing is best at skill 2 and over: 2d6 must reach 9 less the skill.
    expect(page.locator(".figures tbody tr").nth(2)).to_have_text("258.3%79.2%")
    with page.expect_download() as download:
        get_button(page, "Download").click()
    assert download.value.path().read_text() == VARIANT
    get_button(page, "Play it").click()
    expect(get_var_value(page, "tries")).to_have_text("1")


def test_the_diagnostics_stay_on_screen_and_link_to_their_lines(server, page_opener):
    example = "examples:\n  wrong: {odds: {win: 1/9}}\n"
    page = open_workbench(server, page_opener, VARIANT + example + "# More.\n" * 200)
    expect(page.locator("#faults li")).to_be_in_viewport(ratio=1)
    expect(page.locator("#odds-after")).to_contain_text("7/12")
    get_button(page, "Line 6").click()
    expect(page.locator(".cm-lintRange-warning")).to_be_in_viewport()


def test_tab_indents_and_names_are_completed_and_explained(server, page_opener):
    page = open_workbench(server, page_opener, "# 🎲\nhackdsl: 1\nextends: vault\nvars:\n")
    page.keyboard.press("Tab")
    page.keyboard.type("tries: ski")
    page.locator("#editor").get_by_role("option", name="skill").click()
    expect(page.locator(".cm-line").last).to_have_js_property("textContent", "  tries: skill")
    expect(page.locator("#faults")).to_have_text("No faults found.")
    box = page.locator(".cm-line").last.bounding_box()
    page.mouse.move(box["x"] + 100, box["y"] + box["height"] / 2)
    expect(page.locator(".hover")).to_contain_text("How skilled is the thief?")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(get_editor(page)).not_to_be_focused()


def test_a_check_that_comes_late_steals_no_focus(server, page_opener):
    page = open_workbench(server, page_opener)
    expect(page.locator("#odds-after .headline")).to_be_visible()
    release = block_requests(page, "**/api/check")
    with page.expect_request("**/api/check"):
        get_editor(page).fill(VARIANT)
    page.locator("#input-skill").fill("3")
    release()
    expect(page.locator("#odds-after")).to_contain_text("13/18")
    expect(page.locator("#input-skill")).to_be_focused()


def test_two_tabs_share_a_draft_and_lose_nothing(server, page_opener):
    first = open_workbench(server, page_opener)
    second = first.context.new_page()
    second.goto(first.url)
    expect(get_editor(second)).to_be_visible()
    get_editor(first).fill(VARIANT)
    expect(get_editor(second)).to_contain_text("tries: 1")
    get_editor(second).press("Control+End")
    second.keyboard.insert_text("# From the second.")
    first.reload()
    expect(get_editor(first)).to_contain_text("tries: 1# From the second.")


def test_a_quick_switch_of_ruleset_shows_the_last_one(server, page_opener):
    page = open_workbench(server, page_opener)
    release = block_requests(page, "**/api/rulesets/race/**")
    with page.expect_request("**/api/rulesets/race/**"):
        page.get_by_label("A house rule for").select_option("race")
    page.get_by_label("A house rule for").select_option("stakeout")
    expect(get_editor(page)).to_contain_text("Stakeout")
    release()
    expect(get_button(page, "Play it")).to_be_enabled()
    expect(get_editor(page)).to_contain_text("Stakeout")


def test_a_new_game_is_begun_from_a_starter_and_its_hints_name_no_command(server, page_opener):
    page = page_opener(server.get_page_url(page="workbench"))
    page.get_by_text("A small game to make your own").click()
    expect(page.locator("#odds-after .headline")).to_contain_text("to win")
    expect(get_editor(page)).not_to_contain_text("hackdsl play")
    get_editor(page).fill("hackdsl: 1\ntitle: Mine\nextends: zzzzzzzz\n")
    expect(page.locator("#faults")).to_contain_text("the Lobby lists those on offer")
    get_link(page, "Workbench").click()
    page.get_by_text("A small game to make your own").click()
    get_link(page, "Workbench").click()
    expect(page.locator(".games a")).to_have_text(["Mine", "Over the wall"])


def test_the_manual_is_read_beside_the_draft_and_its_rulesets_open(server, page_opener):
    page = open_workbench(server, page_opener, VARIANT)
    get_link(page.locator(".tabs"), "Manual").click()
    get_link(page, "variants").first.click()
    expect(page.get_by_role("heading", name="Variants")).to_be_in_viewport()
    expect(get_editor(page)).to_contain_text("tries: 1")
    page.get_by_label("Page of the manual").select_option("tutorial")
    get_button(page, "Open in the workbench").first.click()
    expect(get_editor(page)).not_to_contain_text("tries: 1")
    expect(get_editor(page)).to_contain_text("hackdsl: 1")


def open_starter(server, page_opener, title="A small game to make your own"):
    page = page_opener(server.get_page_url(page="workbench"))
    page.get_by_text(title).click()
    expect(page.locator("#faults")).to_have_text("No faults found.")
    return page


def test_a_changed_starter_plays_and_its_examples_are_updated_or_removed(server, page_opener):
    page = open_starter(server, page_opener)
    text = read_starter_template().replace("0..3", "0..5").replace("== 3", "== 5")
    get_editor(page).fill(text)
    expect(get_button(page, "Update the example")).to_have_count(2)
    expect(get_button(page, "Play it")).to_be_enabled()
    get_button(page, "Remove the example").last.click()
    expect(get_button(page, "Update the example")).to_have_count(1)
    get_button(page, "Update the example").click()
    expect(page.locator("#faults")).to_have_text("No faults found.")
    with page.expect_download() as download:
        get_button(page, "Download").click()
    examples = download.value.path().read_text().partition("\nexamples:\n")[2]
    assert "a leap and a step" in examples and "outcome: over" in examples
    assert "two falls" not in examples


def test_enter_starts_an_indented_line_and_only_tab_takes_an_unselected_name(server, page_opener):
    page = open_starter(server, page_opener, "A blank page")
    get_editor(page).press("Control+End")
    page.keyboard.type("outcomes:\ndone:\nwin: true")
    expect(page.locator("#editor").get_by_role("option", name="true")).to_be_visible()
    page.wait_for_timeout(COMPLETION_DELAY_MS)
    page.keyboard.type("\nsa")
    expect(page.locator("#editor").get_by_role("option", name="say")).to_be_visible()
    page.wait_for_timeout(COMPLETION_DELAY_MS)
    page.keyboard.press("Tab")
    lines = page.locator(".cm-line").all_text_contents()[-4:]
    assert lines == ["outcomes:", "  done:", "    win: true", "    say: "]


def test_undo_still_works_after_play_and_a_bot_is_seated_beforehand(server, page_opener):
    page = open_workbench(server, page_opener, VARIANT)
    page.get_by_text("Bots", exact=True).click()
    page.get_by_label("Who plays thief").select_option("Bot: random")
    get_button(page, "Play it").click()
    expect(page.locator("#log .move")).to_contain_text("thief")
    page.go_back()
    expect(get_editor(page)).to_contain_text("tries: 1")
    get_editor(page).press("Control+z")
    expect(get_editor(page)).to_contain_text("A variant holds only what differs")


def test_a_new_default_in_the_text_replaces_a_typed_value(server, page_opener):
    page = open_workbench(server, page_opener, VARIANT)
    page.locator("#input-skill").fill("3")
    expect(page.locator("#odds-after")).to_contain_text("13/18")
    get_editor(page).fill(VARIANT + "inputs: {skill: {default: 0}}\n")
    expect(page.locator("#input-skill")).to_have_value("0")
    expect(page.locator("#odds-after")).to_contain_text("5/18")
    get_button(page, "Use what I entered").click()
    expect(page.locator("#odds-after")).to_contain_text("13/18")


def test_the_tutorials_drafts_load_and_extend_each_other(server, page_opener):
    page = page_opener(server.get_page_url(page="manual", read="tutorial"))
    buttons = get_button(page, "Open in the workbench")
    buttons.first.click()
    expect(page.locator("#faults")).to_have_text("No faults found.")
    # Skipping the second block must not leave the base without its states.
    buttons.nth(2).click()
    expect(page.locator(".writing h2")).to_have_text("The chatty keypad")
    expect(page.locator(".panel pre", has_text="too_low").first).to_be_in_viewport()
    buttons.nth(3).click()
    expect(get_editor(page)).to_contain_text("a fair chance")
    expect(page.locator("#faults[aria-busy=false]")).to_have_text("No faults found.")
    get_link(page, "Odds").click()
    expect(page.locator("#odds-after .headline")).to_have_text("51.9% to win")
    get_link(page, "Workbench").click()
    expect(page.locator(".games a")).to_have_text(["The keypad", "The chatty keypad"])


def test_a_misindented_line_is_the_one_marked(server, page_opener):
    page = open_starter(server, page_opener)
    get_editor(page).fill(read_starter_template().replace("    title: Skill", "  title: Skill"))
    expect(page.locator("#faults li")).to_have_count(1)
    expect(page.locator("#faults")).to_contain_text("move it 2 spaces to the right")
    get_button(page, "Line 10").click()
    expect(page.locator(".cm-line:has(.cm-lintRange-error)")).to_have_text("title: Skill")
