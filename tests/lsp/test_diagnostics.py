"""Diagnostics are published as the document changes."""

import asyncio

import pytest
from lsprotocol import types

from hackdsl.diagnostics.registry import load_code_definitions
from hackdsl.lsp import validation
from tests.lsp.editor import Editor, count_code_units, get_range_text

VARIANT = "hackdsl: 1\nextends: vault.hack.yaml\nvars:\n  luck: skill + 1\n"
MULTIBYTE_RULESET = (
    'hackdsl: 1\nstates:\n  a:\n    say: "🎲🎲 é {alram}"\n    go: b\noutcomes: {b: Hi}\n'
)


def read_without_examples(path):
    return path.read_text().partition("examples:")[0]


def test_a_diagnostic_is_published_and_cleared(editor, vault):
    text = read_without_examples(vault)
    broken = text.replace("2d6 + skill", "2d6 + skil")
    editor.type(vault, broken)
    [diagnostic] = editor.wait_for_errors(vault)
    assert (diagnostic.code, get_range_text(broken, diagnostic.range)) == ("unknown-name", "skil")
    assert "did you mean 'skill'?" in diagnostic.message
    editor.type(vault, text)
    assert editor.wait_for_errors(vault) == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_positions_count_utf_16_units(editor, variant, newline):
    text = MULTIBYTE_RULESET.replace("\n", newline)
    editor.type(variant, text)
    [diagnostic] = editor.wait_for_errors(variant)
    assert get_range_text(text, diagnostic.range) == "alram"


def test_positions_count_bytes_if_the_editor_prefers(variant):
    editor = Editor("utf-8")
    editor.type(variant, MULTIBYTE_RULESET)
    [diagnostic] = editor.wait_for_errors(variant)
    assert diagnostic.range.start.character == count_code_units('    say: "🎲🎲 é {', "utf-8")
    assert editor.quit() == (0, "")


def test_a_burst_of_keystrokes_is_checked_once(editor, variant):
    for count in range(1, 21):
        editor.type(variant, VARIANT + "#" * count)
    assert editor.wait_for_diagnostics(variant).version == 20


def test_a_variant_follows_the_unsaved_text_of_its_base(editor, vault, variant):
    editor.type(variant, VARIANT)
    assert editor.wait_for_errors(variant) == []
    editor.type(vault, read_without_examples(vault).replace("skill", "knack"))
    [diagnostic] = editor.wait_for_errors(variant)
    assert get_range_text(VARIANT, diagnostic.range) == "skill"
    editor.close(vault.as_uri())
    assert editor.wait_for_errors(variant) == []


def test_an_error_in_a_base_changed_on_disk_shows_on_extends(editor, vault, variant):
    editor.type(variant, VARIANT)
    assert editor.wait_for_errors(variant) == []
    assert editor.registered == [types.WORKSPACE_DID_CHANGE_WATCHED_FILES]
    broken = vault.read_text().replace("tries - 1", "trys - 1")
    vault.write_text(broken)
    event = types.FileEvent(vault.as_uri(), types.FileChangeType.Changed)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
    [diagnostic] = editor.wait_for_errors(variant)
    [link] = diagnostic.related_information
    assert get_range_text(VARIANT, diagnostic.range) == "extends: vault.hack.yaml"
    assert (link.location.uri, get_range_text(broken, link.location.range)) == (
        vault.as_uri(),
        "trys",
    )


def test_examples_run_after_the_checks(editor, vault):
    text = vault.read_text().replace("opened: 1/2", "opened: 1/3")
    editor.type(vault, text)
    assert editor.wait_for_errors(vault) == []
    [diagnostic] = editor.wait_for_errors(vault)
    assert "1/3" in get_range_text(text, diagnostic.range)


def test_an_edit_cancels_slow_examples(editor, variant):
    slow = (
        "hackdsl: 1\nvars: {a: 0, b: 0}\nstates:\n  on:\n    set: {a: a + 1d100, b: b + 1d100}\n"
        "    go: done if a * b > 1000000000 else on\noutcomes: {done: {win: true}}\nexamples:\n"
    ) + "".join(f"  e{n}: {{set: {{a: {n}}}, odds: {{win: 1/2}}}}\n" for n in range(50))
    editor.type(variant, slow)
    assert editor.wait_for_errors(variant) == []
    editor.wait(asyncio.sleep(1))
    editor.type(variant, slow.replace("a + 1d100", "c + 1d100"))
    assert [diagnostic.code for diagnostic in editor.wait_for_errors(variant)] == ["unknown-name"]


def test_closing_clears_the_diagnostics_of_a_buffer_with_no_file(editor):
    editor.type("untitled:Untitled-1", "hackdsl: 1\ntitel: x\n")
    [diagnostic] = editor.wait_for_errors("untitled:Untitled-1")
    assert "title" in diagnostic.message
    editor.close("untitled:Untitled-1")
    assert editor.wait_for_errors("untitled:Untitled-1") == []


def test_a_crash_in_the_checks_does_not_pass_for_a_clean_file(monkeypatch, vault):
    monkeypatch.setattr(validation, "validate", lambda *args, **options: 1 / 0)
    [diagnostic] = validation.validate_safely(vault, {}, examples=False)
    assert (diagnostic.code, diagnostic.severity) == ("bug", "error")


def test_a_code_links_to_its_definition(editor, variant):
    editor.type(variant, "hackdsl: 1\nvars: {x: luck}\n")
    [diagnostic] = editor.wait_for_errors(variant)
    assert diagnostic.code_description.href == load_code_definitions()["unknown-name"].path.as_uri()


def test_a_client_gets_only_what_it_asked_for(vault, variant):
    vault.write_text("hackdsl: 1\nvars: {x: luck}\n")
    editor = Editor(text_document=None)
    hover_text = editor.hover(variant, "hackdsl: 1\nextends: vault\nvars: {y: 1‸d2}\n")
    [diagnostic] = editor.wait_for_errors(variant)
    assert editor.quit() == (0, "")
    assert hover_text.startswith("1d2\n") and "`" not in hover_text
    assert (diagnostic.code_description, diagnostic.related_information) == (None, None)
