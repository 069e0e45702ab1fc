"""The arguments, output and exit codes of `hackdsl validate`."""

import shlex
from pathlib import Path

import pytest
from ruamel.yaml import YAML

import hackdsl
from tests.cli.support import ROOT, VAULT, run_cli
from tests.lint.checks_page import YAML_BLOCK_PATTERN
from tests.lint.support import build_ruleset_text

VALID_RULESET = build_ruleset_text("states: {try: {go: won if 1d2 == 1 else lost}}\n")
RULESET_WITH_WARNING = VALID_RULESET + "inputs: {spare: 2}\n"
RULESET_WITH_ERROR = VALID_RULESET + "functions:\n  half: nothing % 2\n"


@pytest.fixture(autouse=True)
def file_writer(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write_file(name, text, encoding="utf-8"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode(encoding))
        return name

    return write_file


@pytest.mark.parametrize(
    ("text", "expected_code", "expected_strict_code"),
    [(VALID_RULESET, 0, 0), (RULESET_WITH_WARNING, 0, 1), (RULESET_WITH_ERROR, 1, 1), ("", 1, 1)],
)
def test_exit_codes(file_writer, text, expected_code, expected_strict_code):
    path = file_writer("a.hack.yaml", text)
    for output_format in "text", "json", "github", "sarif":
        assert run_cli("validate", path, "--format", output_format).code == expected_code
        assert (
            run_cli("validate", path, "--format", output_format, "--strict").code
            == expected_strict_code
        )


def test_notes_never_fail_and_wrong_usage_is_2():
    assert run_cli("validate", VAULT, "--deep", "--strict").code == 0
    assert (
        run_cli("validate").code
        == run_cli("validate", VAULT, "--json", "--format", "sarif").code
        == 2
    )


def test_a_directory_is_searched_for_rulesets_and_nothing_else(file_writer):
    file_writer("games/a.hack.yaml", VALID_RULESET)
    file_writer("games/deep/b.yml", RULESET_WITH_WARNING, "utf-16")
    file_writer("games/hero.yaml", "skill: 3\n")
    file_writer("games/.cache/c.hack.yaml", RULESET_WITH_ERROR)
    result = run_cli("validate", "games", "games/a.hack.yaml", "wild-die")
    assert (result.code, result.out.splitlines()[-1]) == (0, "Checked 3 files: 1 warning.")


def test_an_empty_directory_or_a_missing_file_fails_and_the_rest_is_still_checked(file_writer):
    file_writer("empty/notes.txt", "")
    result = run_cli(
        "validate",
        "empty",
        "gone.hack.yaml",
        file_writer("a.hack.yaml", RULESET_WITH_WARNING),
        "--json",
    )
    assert result.code == 1
    assert [(diagnostic["file"], diagnostic["code"]) for diagnostic in result.json] == [
        ("empty", "no-rulesets"),
        ("gone.hack.yaml", "not-found"),
        ("a.hack.yaml", "unused"),
    ]


def test_an_error_in_a_shared_base_is_reported_once_even_across_processes(file_writer):
    file_writer("base.hack.yaml", VALID_RULESET.replace("1d2", "luck"))
    for number in range(8):
        file_writer(f"house/v{number}.hack.yaml", "hackdsl: 1\nextends: ../base.hack.yaml\n")
    (diagnostic,) = run_cli("validate", ".", "--json").json
    assert (Path(diagnostic["file"]).name, diagnostic["line"], diagnostic["column"]) == (
        "base.hack.yaml",
        2,
        27,
    )


def test_annotations_are_escaped(file_writer):
    path = file_writer(
        "a,b%.hack.yaml", VALID_RULESET + "tables: {t: {roll: 1d2, rows: {1%: x, 2: y}}}\n"
    )
    lines = run_cli("validate", path, "--format", "github").out.splitlines()
    (error,) = [
        annotation
        for annotation in lines
        if annotation.startswith("::error") and "bad-range" in annotation
    ]
    assert error.startswith(
        "::error file=a%2Cb%25.hack.yaml,line=4,col=32,endColumn=33,title=bad-range::'1%25' is not"
    )
    assert "%0Ahint: " in error


def test_sarif(file_writer):
    path = file_writer("my games/é.hack.yaml", RULESET_WITH_WARNING)
    log = run_cli("validate", Path(path).absolute(), "--format", "sarif").json
    (run,) = log["runs"]
    (result,) = run["results"]
    assert (log["version"], run["tool"]["driver"]["name"]) == ("2.1.0", "hackdsl")
    assert (result["ruleId"], result["level"]) == ("unused", "warning")
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20games/%C3%A9.hack.yaml"},
        "region": {"startLine": 4, "startColumn": 10, "endLine": 4, "endColumn": 15},
    }


def test_unsaved_edits_override_a_file_and_its_base(file_writer):
    base = Path(file_writer("base.hack.yaml", VALID_RULESET))
    variant = Path(file_writer("variant.hack.yaml", "hackdsl: 1\nextends: base\n"))
    assert hackdsl.validate(variant) == []
    assert hackdsl.validate(variant, unsaved={base: RULESET_WITH_ERROR})[0].code == "unknown-name"
    assert hackdsl.validate("new.hack.yaml", unsaved={Path("new.hack.yaml"): VALID_RULESET}) == []


def test_examples_can_be_left_out(file_writer):
    path = file_writer("a.hack.yaml", VALID_RULESET + "examples: {fair: {odds: {win: 55%..70%}}}\n")
    assert (run_cli("validate", path).code, run_cli("validate", path, "--no-examples").code) == (
        1,
        0,
    )


def test_the_hook_runs_this_command(file_writer):
    (hook,) = YAML(typ="safe").load(ROOT / ".pre-commit-hooks.yaml")
    program, *args = shlex.split(hook["entry"])
    assert (program, run_cli(*args, file_writer("a.hack.yaml", RULESET_WITH_ERROR)).code) == (
        "hackdsl",
        1,
    )


def test_the_rulesets_in_the_manual_are_clean(file_writer):
    page = (ROOT / "docs" / "validate.md").read_text(encoding="utf-8")
    texts = [text for text in YAML_BLOCK_PATTERN.findall(page) if text.startswith("hackdsl:")]
    paths = [file_writer(f"{number}.hack.yaml", text) for number, text in enumerate(texts)]
    assert run_cli("validate", "--strict", *paths).out == "Checked 1 file: no faults.\n"


def test_sarif_rules_are_described_from_the_registry(file_writer):
    (run,) = run_cli(
        "validate", file_writer("a.hack.yaml", RULESET_WITH_WARNING), "--format", "sarif"
    ).json["runs"]
    (rule,) = run["tool"]["driver"]["rules"]
    assert rule["shortDescription"] == {"text": "Nothing uses this definition."}
    assert "or remove it" in rule["fullDescription"]["text"]
    assert "ignore unused" in rule["help"]["text"]


def test_ci_paths_start_at_the_repository(file_writer, monkeypatch):
    file_writer("repo/.git/HEAD", "")
    file_writer("base.hack.yaml", RULESET_WITH_ERROR)
    file_writer("repo/games/a.hack.yaml", RULESET_WITH_WARNING)
    file_writer("repo/games/b.hack.yaml", "hackdsl: 1\nextends: ../../base\n")
    for directory, path in (".", "repo"), ("repo/games", "."):
        monkeypatch.chdir(directory)
        first, second, _ = run_cli("validate", path, "--format", "github").out.splitlines()
        assert first.startswith("::warning file=games/a.hack.yaml,line=4,")
        assert second.startswith("::error file=games/b.hack.yaml,line=1,")
        assert "::in base.hack.yaml, line 5: " in second
        (run,) = run_cli("validate", path, "--format", "sarif").json["runs"]
        locations = [result["locations"][0]["physicalLocation"] for result in run["results"]]
        assert [location["artifactLocation"]["uri"] for location in locations] == [
            "games/a.hack.yaml",
            "games/b.hack.yaml",
        ]


@pytest.mark.parametrize("args", ["validate", "validate --json", "show", "play", "odds"])
def test_a_rulesets_text_cannot_inject_a_ci_command(file_writer, args):
    text = '"x\\n::error::a\\n \\u00a0::stop-commands::b ##[error]c ###vso[task.complete]"'
    rules = f"title: {text}\nexamples:\n  a: {{says: {text}}}\n"
    result = run_cli(*args.split(), file_writer("a.hack.yaml", VALID_RULESET + rules))
    assert "stop-commands" in result.out
    for line in (result.out + result.err).splitlines():
        assert not (line.strip().startswith("::") or "##[" in line or "##vso[" in line)
