"""What LibreOffice Calc really saves and copies fills the roster grid, and starts a game."""

import pytest
from playwright.sync_api import expect

from tests.web.browser.support import block_requests, get_button
from tests.web.support import WEB_TESTS_DIRECTORY, Table, assert_success

RECORDINGS = WEB_TESTS_DIRECTORY / "spreadsheets"
FILE_NAMES = [
    "utf-8.csv",
    "windows-1252-semicolons.csv",
    "utf-16-tabs.csv",
    "workbook.xlsx",
    "workbook.ods",
]
BRANN = 'Brann "the Axe" O\'Dell'
COPY_SCRIPT = "formats => navigator.clipboard.write([new ClipboardItem(formats)])"


@pytest.fixture
def page(server, page_opener):
    page = page_opener(server.link, permissions=["clipboard-write"])
    block_requests(page, "**/api/odds")
    page.goto(server.get_page_url(ruleset="skirmish"))
    return page


def read_party(page):
    expect(page.get_by_label(f"health of {BRANN}")).to_be_visible()
    cells = page.locator("[data-roster=party] td input")
    return cells.evaluate_all("cells => cells.map((cell) => cell.value)")


def assert_party_starts(server, page):
    get_button(page, "Start the game").click()
    expect(page.locator("#log")).to_be_attached()
    table = Table(server, assert_success(server.call("GET", "games"))[0])
    rows = assert_success(table.get("gm", "/about"))["rosters"][0]["rows"]
    columns = "health", "armour", "aim", "damage"
    assert {
        name: [cells[column].replace(" ", "").lstrip("+") for column in columns]
        for name, cells in rows.items()
    } == {"Zoë": ["12", "15", "5", "1d6+2"], BRANN: ["1200", "13", "-1", "2d6"]}


def test_every_saved_format_gives_the_same_party(server, page):
    parties = []
    for name in FILE_NAMES:
        if parties:
            get_button(page, "Back to the defaults").click()
            expect(page.get_by_label("health of Ilsa")).to_be_visible()
        page.locator("[data-roster=party] [type=file]").first.set_input_files(RECORDINGS / name)
        # A number keeps its sign, and its separator where the delimiter leaves that ambiguous.
        parties.append([cell.lstrip("+").replace("1,200", "1200") for cell in read_party(page)])
    assert parties == [parties[0]] * len(FILE_NAMES)
    assert_party_starts(server, page)


def test_copied_cells_are_pasted_through_the_browsers_clipboard(server, page):
    formats = {
        "text/plain": (RECORDINGS / "clipboard.txt").read_text("utf-8"),
        "text/html": (RECORDINGS / "clipboard.html").read_text("utf-8"),
    }
    page.get_by_label("health of Ilsa").click()
    page.evaluate(COPY_SCRIPT, formats)
    page.keyboard.press("Control+v")
    read_party(page)
    # Tabs do not show which locale wrote the number.
    get_button(page, "Start the game").click()
    expect(page.get_by_text("'1,200' could be read two ways").first).to_be_visible()
    page.get_by_label(f"health of {BRANN}").fill("1200")
    assert_party_starts(server, page)
