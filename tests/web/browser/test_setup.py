"""The setup form: stored choices, changing files, lost connections and the balance view's axes."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.web.browser.support import block_requests, get_button, get_editor, get_link
from tests.web.support import VAULT, WEB_TESTS_DIRECTORY, Server


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    return tmp_path_factory.mktemp("served")


@pytest.fixture(scope="module")
def directory_server(directory):
    with Server(directory / "games.db", directory) as instance:
        yield instance


def test_a_kept_party_is_replaced_only_with_consent(server, page_opener):
    page = page_opener(server.get_page_url(ruleset="duel"))
    original = json.dumps([{"name": "Ada", "cells": {"nerve": "2"}}], separators=(",", ":"))
    page.evaluate("text => localStorage.setItem('roster:Party', text)", original)
    answers, dialogs = ["Party", False, "Archers", "Party", True], []

    def answer_dialog(dialog):
        dialogs.append(dialog.default_value or dialog.message)
        answer = answers.pop(0)
        dialog.accept(str(answer)) if answer else dialog.dismiss()

    page.on("dialog", answer_dialog)
    get_button(page, "Keep for next time").click()
    expect(get_button(page, "Use Archers")).to_be_visible()
    assert dialogs == ["Party 2", "Party is already kept, with Ada. Replace it?", "Party 2"]
    assert page.evaluate("localStorage['roster:Party']") == original
    get_button(page, "Keep for next time").click()
    expect(get_button(page, "Use Party")).to_be_visible()


def test_a_carried_input_serves_only_the_encounter_that_it_is_carried_into(server, page_opener):
    first = server.start("keys-and-locks", settings={"intel": True})
    first.post("gm", "rulings", set="spare_key", to="true")
    first.post("gm", "rulings", go="success")
    second = server.start(after=first.id, settings={"intel": True})
    assert second.get_state("gm")["view"]["inputs"]["linked"] is True
    second.post("gm", "rulings", go="success")
    page = page_opener(server.get_page_url(after=second.id))
    expect(page.locator("#input-intel")).to_be_checked()
    expect(page.locator("#input-linked")).not_to_be_checked()


def test_the_form_and_the_odds_follow_a_served_files_default(
    directory, directory_server, page_opener
):
    path, text = directory / "vault.hack.yaml", VAULT.read_text()
    path.write_text(text)
    page = page_opener(directory_server.get_page_url(ruleset="vault"))
    expect(page.locator("#odds .certainty")).to_have_text("exactly 19/24")
    old_revision = directory_server.call("GET", "rulesets/vault").json()["revision"]
    path.write_text(text.replace("default: 2", "default: 0"))
    expect(page.locator("#input-skill")).to_have_value("0")
    expect(page.locator("#odds .certainty")).to_have_text("exactly 3/4")
    body = {"ruleset": "vault", "revision": old_revision}
    assert directory_server.call("POST", "games", json=body).status_code == 409


def test_each_served_ruleset_is_offered_or_explained(directory, directory_server, page_opener):
    for name in "y.hack.yml", "plain.yaml":
        (directory / name).write_text(f"hackdsl: 1\ntitle: From {name}\nextends: slicing\n")
    (directory / "library.hack.yaml").write_text("hackdsl: 1\nfunctions: {bonus: 2}\n")
    (directory / "party.yaml").write_text("party:\n  Wren: {health: 8}\n")
    page = page_opener(directory_server.link)
    expect(page.locator("#file-notes")).to_contain_text("library.hack.yaml: This has no states")
    expect(page.locator("#file-faults")).to_have_count(0)
    expect(page.get_by_text("From plain.yaml")).to_be_visible()
    page.get_by_text("From y.hack.yml").click()
    expect(get_button(page, "Start the game")).to_be_visible()


def test_slow_odds_show_progress_and_a_lost_connection_is_retried(server, page_opener):
    page = page_opener(server.get_page_url(ruleset="vault"))
    expect(page.locator("#odds .headline")).to_be_visible()
    release = block_requests(page, "**/api/odds")
    page.get_by_label("Skill").fill("0")
    expect(page.locator("#odds .progress")).to_contain_text(re.compile(r"\d s"))
    get_button(page, "Stop").click()
    release()
    get_button(page, "Try again").click()
    expect(page.locator("#odds .certainty")).to_have_text("exactly 3/4")
    page.context.set_offline(True)
    page.get_by_label("Skill").fill("2")
    expect(page.locator("#odds .alert")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    expect(page.locator("#odds .certainty")).to_have_text("exactly 19/24")


def test_a_seats_link_on_the_key_page_opens_that_seat(server, page_opener):
    table = server.start("vault")
    page = page_opener(server.url)
    # Version 2.0.0 stored a pasted token as the key.
    page.evaluate("token => localStorage.setItem('key', token)", table.tokens["thief"])
    page.reload()
    page.get_by_label("The GM's link").fill(table.get_link("thief"))
    page.keyboard.press("Enter")
    expect(page.locator("#seat")).to_have_text("thief")


def test_balance_keeps_its_axes_and_says_why_other_rules_are_not_drawn(server, page_opener):
    page = page_opener(server.get_page_url(ruleset="duel"))
    for _ in range(2):
        get_button(page, "Add a row").click()
    block_requests(page, "**/api/odds")
    heading, axis = page.get_by_role("heading", name="Balance"), page.get_by_label("Vary")
    heading.click()
    axis.select_option("Party 2: luck")
    page.get_by_label("Party 2: luck to").fill("3")
    page.get_by_label("Beside").select_option("vault")
    expect(page.locator("#balance")).to_contain_text("has no setting like Party 2: luck")
    expect(page.locator(".legend span")).to_have_count(1)
    heading.click()
    get_button(page, "Remove Brann").click()
    heading.click()
    expect(page.get_by_label("Party 2: luck to")).to_have_value("3")
    get_button(page, "Remove Party 2").click()
    expect(page.locator("#balance")).to_contain_text("Party 2: luck is no longer there")


def test_each_example_on_the_dice_page_has_a_chart(server, page_opener):
    page = page_opener(server.get_page_url(page="dice"))
    expect(page.locator(".headline")).to_be_visible()
    for link in page.locator("#dice a:has(code)").all():
        link.click()
        expect(page).to_have_title(f"{link.text_content()} · hackdsl")
        expect(page.locator(".odds[aria-busy=false] .chance").first).to_be_visible()


def test_the_drafts_parties_and_settings_that_2_0_0_stored_still_open(server, page_opener):
    page = page_opener(server.link)
    items = json.loads((WEB_TESTS_DIRECTORY / "local-storage-2.0.0.json").read_text())
    page.evaluate("items => Object.assign(localStorage, items)", items)
    page.goto(server.get_page_url(ruleset="duel"))
    page.reload()
    expect(page.get_by_label("aim of Wren")).to_have_value("7")
    get_button(page, "Use Tuesdays").click()
    expect(page.get_by_label("aim of Wren")).to_have_value("4")
    get_link(page, "Workbench").click()
    expect(page.locator(".games a")).to_have_text(["Over the wall", "One try"])
    get_link(page, "One try").click()
    expect(get_editor(page)).to_contain_text("tries: 1")
    expect(page.locator("#input-skill")).to_have_value("3")
