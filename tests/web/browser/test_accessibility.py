"""axe reports no serious violation on any screen, and a game is playable by keyboard alone."""

import pytest
from playwright.sync_api import expect

from tests.web.browser.support import PHONE, find_node_module, get_button, get_link
from tests.web.support import assert_success

AXE_SCRIPT = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
  .filter((violation) => ["serious", "critical"].includes(violation.impact))
  .map(({ id, nodes }) => [id, nodes.map((node) => [node.html, node.failureSummary])])"""


def iter_screens(server, page):
    """Navigate to each screen, and yield a selector that matches once it is ready."""
    yield "text=The lobby is the GM's"
    played = server.start("race", faces=["hit+hit", "hit+heat", "blank"], hints=True)
    played.move("gm", "rush")
    assert_success(played.post("gm", "undo"))
    ended = server.start("stakeout")
    assert_success(ended.post("gm", "rulings", go="caught"))
    for fields, ready_selector in [
        ({}, ".games a"),
        ({"ruleset": "mage-machines"}, ".headline"),
        ({"after": ended.id}, "#carrying"),
        ({"page": "manual"}, "article table"),
        ({"page": "workbench"}, ".shelf"),
        ({"page": "workbench", "ruleset": "vault"}, "#odds-after .headline"),
    ]:
        page.goto(server.get_page_url(**fields))
        yield ready_selector
    page.get_by_role("textbox", name="Your rules").fill("hackdsl: 1\nextends: vault\nvars: {a: b}")
    yield ".faults .error"
    page.goto(server.get_page_url(ruleset="duel"))
    page.get_by_role("heading", name="Balance").click()
    page.get_by_label("Brann: aim to").fill("10")
    yield "#nearest b"
    page.get_by_label("Brann: aim from").fill("9")
    page.get_by_label("Against", exact=True).select_option("Brann: luck")
    yield ".heat td:text('100%')"
    page.get_by_role("heading", name="Report").click()
    yield "#report ol"
    page.goto(ended.get_link("gm"))
    yield "#next"
    page.goto(played.get_link("gm"))
    get_button(page, "Hint").click()
    yield "#advice .chance"
    get_button(page, "Invite").click()
    yield ".links img"
    page.goto(server.start("keys-and-locks", faces=[14, 1, 7, 5]).get_link("hacker"))
    for name in ("7", "7", "Play"):
        get_button(page, name).click()
    yield "#refusal"
    page.goto(server.start("triples").get_link("player"))
    page.locator(".pick").first.click()
    yield ".pick"


@pytest.mark.parametrize("device", [{}, PHONE | {"color_scheme": "dark"}], ids=["laptop", "phone"])
def test_axe_finds_no_serious_violation_and_nothing_overflows(server, page_opener, device):
    axe, page = (
        find_node_module("axe-core/axe.min.js").read_text("utf-8"),
        page_opener(server.url, **device),
    )
    for ready_selector in iter_screens(server, page):
        expect(page.locator(ready_selector).first).to_be_attached()
        if page.evaluate("!window.axe"):
            page.evaluate(axe)
        assert page.evaluate(AXE_SCRIPT) == [], ready_selector
        assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def test_a_whole_game_by_keyboard(server, page_opener):
    def focus_by_tabbing(target):
        expect(target).to_be_enabled()
        for _ in range(400):
            if target.evaluate("element => element === document.activeElement"):
                return
            page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {target}")

    def press_enter_on(target):
        focus_by_tabbing(target)
        page.keyboard.press("Enter")

    page = page_opener(server.link)
    press_enter_on(page.locator(".shelf a", has_text="Stakeout"))
    press_enter_on(get_button(page, "Start the game"))
    press_enter_on(get_button(page, "Settle"))
    expect(page.locator("#prompt")).to_be_focused()
    press_enter_on(get_button(page, "Wait"))
    expect(page.locator("#log .move")).to_have_count(2)
    expect(get_button(page, "Wait")).to_be_focused()
    press_enter_on(get_button(page, "Dig"))
    press_enter_on(get_link(page, "Next encounter"))
    expect(page.locator("#carrying")).to_contain_text("alarm 1")
