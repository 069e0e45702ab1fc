"""Finding and reading rulesets, what they extend, and saved settings."""

import os
from pathlib import Path

import pytest

from hackdsl import limits
from hackdsl.diagnostics import InputError, Report, RulesetError
from hackdsl.model.files import (
    DiskResolver,
    find_ruleset_source,
    list_builtin_rulesets,
    read_source,
)
from hackdsl.model.loading import load_bundle, load_document
from hackdsl.model.settings_file import read_settings
from hackdsl.util import resources
from tests.model.support import load, load_rules


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(resources, "RULESETS", tmp_path / "shipped")
    write_ruleset("shipped/core.hack.yaml", "vars: {core: 1}")
    write_ruleset("shipped/more/extra.hack.yaml", "extends: ../core.hack.yaml\nvars: {extra: 1}")


def write_ruleset(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"hackdsl: 1\n{text}\n", "utf-8")
    return path


def load_from_disk(text, overrides=None):
    report = Report()
    source = read_source(write_ruleset("games/own.hack.yaml", text))
    return load_document(source, DiskResolver(overrides or {}), report), report.diagnostics


def get_var_names(loaded):
    document, diagnostics = loaded
    assert diagnostics == []
    return list(document.scenes["main"].vars)


def test_a_long_list_of_bases_is_refused():
    assert get_var_names(load_from_disk(f"extends: [{'core, ' * 32}]")) == ["core"]
    document, [diagnostic] = load_from_disk(f"extends: [{'core, ' * 33}]")
    assert document is None
    assert "32 levels of extends" in diagnostic.message


def test_find():
    assert list(list_builtin_rulesets()) == ["core", "extra"]
    assert "extra: 1" in find_ruleset_source("extra").text
    write_ruleset("extra.hack.yaml", "title: mine")
    assert "mine" in find_ruleset_source("extra").text
    with pytest.raises(RulesetError, match="did you mean 'core'"):
        find_ruleset_source("coer")
    with pytest.raises(RulesetError, match="folder"):
        find_ruleset_source("shipped")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_saved_in_any_way(encoding, newline):
    text = "hackdsl: 1\ntitle: Café\n"
    Path("a").write_bytes(text.replace("\n", newline).encode(encoding))
    assert read_source(Path("a")).text == text


@pytest.mark.parametrize(
    ("data", "expected_message"),
    [("a: 1\nb: Café!".encode("cp1252"), "line 2"), (b" " * 4_000_001, "limit of 4,000,000")],
    ids=["encoding", "size"],
)
def test_unreadable(data, expected_message):
    Path("a").write_bytes(data)
    with pytest.raises(RulesetError, match=expected_message):
        read_source(Path("a"))


def test_extends_looks_beside_each_file_and_then_among_the_shipped():
    write_ruleset("games/parts/a.hack.yaml", "extends: b.yml\nvars: {a: 1}")
    write_ruleset("games/parts/b.yml", "extends: [core, extra]\nvars: {b: 1}")
    assert get_var_names(load_from_disk("extends: parts/a")) == ["core", "extra", "b", "a"]


def test_a_file_may_share_its_name_with_the_shipped_ruleset_that_it_extends():
    write_ruleset("games/core.hack.yaml", "extends: core\nvars: {mine: 1}")
    assert get_var_names(load_from_disk("extends: core")) == ["core", "mine"]


def test_unsaved_edits_come_first():
    edits = {
        write_ruleset("games/a.hack.yaml", "vars: {saved: 1}"): "hackdsl: 1\r\nvars: {edited: 1}",
        Path("games/b.hack.yaml"): "hackdsl: 1\nvars: {unsaved: 1}",
    }
    assert get_var_names(load_from_disk("extends: [a, b]", edits)) == ["edited", "unsaved"]


def test_given_texts_reach_shipped_rulesets_and_no_other_file():
    assert list(load_rules("extends: extra", core="vars: {given: 1}").vars) == ["core", "extra"]
    near = write_ruleset("near.hack.yaml", "")
    for name in (near, near.resolve(), "../near", "shipped/core.hack.yaml"):
        document, [diagnostic] = load(f"extends: '{name}'")
        assert (document, diagnostic.code) == (None, "not-found")


@pytest.mark.parametrize(
    "text", ["diary: private", "private: [", "private", "a:\n  hackdsl: 1\n  private: ! x"]
)
def test_only_rulesets_are_read(text):
    Path("notes.txt").write_text(text, "utf-8")
    document, [diagnostic] = load_from_disk("extends: ../notes.txt")
    assert (document, diagnostic.code, diagnostic.span.text) == (
        None,
        "not-a-ruleset",
        "../notes.txt",
    )
    assert "private" not in str(diagnostic)


def test_a_no_break_space_in_a_bases_header_is_named():
    Path("base.hack.yaml").write_text("hackdsl:\N{NO-BREAK SPACE}1\nvars: {a: 1}", "utf-8")
    _, [diagnostic] = load_from_disk("extends: ../base.hack.yaml")
    assert "U+00A0" in diagnostic.message


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes here")
def test_a_pipe_is_never_opened():
    os.mkfifo("pipe")
    assert [diagnostic.code for diagnostic in load_from_disk("extends: ../pipe")[1]] == [
        "not-found"
    ]


@pytest.mark.parametrize("name", ['"a\\0b"', "x" * 5_000, "''", "."], ids=range(4))
def test_impossible_names(name):
    assert [diagnostic.code for diagnostic in load_from_disk(f"extends: {name}")[1]] == [
        "not-found"
    ]


def test_cycle():
    write_ruleset("games/a.hack.yaml", "extends: ../games/own")
    document, [diagnostic] = load_from_disk("extends: a")
    assert (document, diagnostic.code, diagnostic.span.text) == (None, "cycle", "../games/own")


def test_depth_of_extends():
    def build_extends_chain(length):
        return {f"v{n}": f"extends: v{n + 1}" for n in range(1, length)} | {f"v{length}": ""}

    max_depth = limits.EXTENDS_DEPTH.maximum
    assert load("extends: v1", **build_extends_chain(max_depth))[1] == []
    assert [
        diagnostic.code
        for diagnostic in load("extends: v1", **build_extends_chain(max_depth + 1))[1]
    ] == ["limit"]


def test_a_bundle_outlives_its_files():
    document, _ = load_from_disk("extends: extra")
    for path in list_builtin_rulesets().values():
        path.unlink()
    assert get_var_names((load_bundle(document.bundle, Report()), [])) == ["core", "extra"]


def test_settings():
    path = write_ruleset("ada.yaml", "skill: 03\nloud: no\nhand: [a, 'b c']\ncode:\n  - 1\n  - 2")
    assert [(name.text, value.text) for name, value in read_settings(path)] == [
        ("skill", "03"),
        ("loud", "no"),
        ("hand", "[a, 'b c']"),
        ("code", "[1, 2]"),
    ]


@pytest.mark.parametrize("text", [None, "- a", "a: 1\na: 2", "a:", "a: [", "skill=3"])
def test_bad_settings(text):
    if text:
        Path("ada.yaml").write_text(text, "utf-8")
    with pytest.raises(InputError, match=r"ada\.yaml:\d"):
        read_settings(Path("ada.yaml"))
