"""The lobby's roster grid: its keys, pastes, files and bestiary."""

from playwright.sync_api import expect

from tests.api.sheet_files import build_xlsx
from tests.web.browser.support import PASTE_SCRIPT, get_button


def expect_names(roster, names):
    inputs = roster.locator("tbody td:first-child input")
    expect(inputs).to_have_count(len(names))
    for index, name in enumerate(names):
        expect(inputs.nth(index)).to_have_value(name)


def test_enter_moves_between_rows_and_pastes_update_columns(server, page_opener):
    page = page_opener(server.get_page_url(ruleset="skirmish"))
    party, requests = page.locator("[data-roster=party]"), []
    page.on("request", lambda request: requests.append((request.method, request.url)))
    page.get_by_label("health of Ilsa").press("Enter")
    expect(page.get_by_label("health of Tomas")).to_be_focused()
    page.keyboard.press("Enter")
    page.keyboard.press("Shift+Enter")
    expect(page.get_by_label("health of Ilsa")).to_be_focused()

    page.get_by_label("aim of Tomas").evaluate(PASTE_SCRIPT, "Health\tAC\n1\t2\n7/12\t4\n")
    expect(page.get_by_label("armour of Tomas")).to_have_value("4")
    expect(page.get_by_label("damage of Ilsa")).to_have_value("1d6 + 2")
    expect(page.locator("#odds")).to_contain_text("row 'Tomas', column 'health'")

    sheet = "Player,Name,HP,AC,To Hit,Damage\nAl,Zoë,1,1,+4,1\n".encode("cp1252")
    file = {"name": "heroes.csv", "mimeType": "text/csv", "buffer": sheet}
    party.locator("[type=file]").first.set_input_files(file)
    expect_names(party, ["Zoë"])
    expect(party).to_contain_text("does not use the column 'Player'")
    assert ("POST", f"{server.url}/api/games") not in requests


def test_foes_are_chosen_from_a_bestiary(server, page_opener):
    page = page_opener(server.get_page_url(ruleset="skirmish"))
    foes = page.locator("[data-roster=foes]")
    rows = [[name, "1 (1d2)", 1, 1, 1] for name in ("Hobgoblin", "Goblin", "Wolf")]
    workbook = build_xlsx({"All": [["Name", "HP", "AC", "To Hit", "Damage"], *rows]})
    with page.expect_file_chooser() as chooser:
        get_button(foes, "Choose from a bestiary").click()
    chooser.value.set_files({"name": "all.xlsx", "mimeType": "application/zip", "buffer": workbook})
    get_button(foes, "Add Wolf").click()
    search = page.get_by_label("Search all.xlsx")
    search.fill("gob")
    expect(foes.locator(".bestiary li b")).to_have_text(["Goblin", "Hobgoblin"])
    search.press("Enter")
    expect_names(foes, ["Wolf", "Goblin"])
    get_button(foes, "Add Goblin").click()
    expect_names(foes, ["Wolf", "Goblin 1", "Goblin 2"])
    get_button(page, "Start the game").click()
    expect(page.locator("#log")).to_be_attached()
    expect(page.get_by_text("Goblin 2").first).to_be_visible()


def test_foes_are_chosen_from_the_rulesets_own_bestiary(server, page_opener):
    page = page_opener(server.get_page_url(ruleset="d20-combat"))
    foes = page.locator("[data-roster=foes]")
    get_button(foes, "Choose from the rules").click()
    page.get_by_label("Search the rules").fill("gho")
    get_button(foes, "Add Ghoul").click()
    expect_names(foes, ["Ghoul"])
    get_button(page, "Start the game").click()
    expect(page.locator("#log")).to_contain_text("Ghoul")
