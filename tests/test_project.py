"""Project-wide checks."""

import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import hackdsl

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
GAME_WORDS = (
    r"\b(hacker|firewall|sysadmin|slicing|slicer|mage|smack|botch|triumph|despair|backdoor)\b"
)


@pytest.mark.parametrize(
    "name", [*hackdsl.shipped(), *map(str, (ROOT / "tests" / "data").glob("*.yaml"))]
)
def test_ruleset_is_clean_and_its_examples_pass(name):
    assert [str(diagnostic) for diagnostic in hackdsl.validate(name)] == []


def test_the_source_has_no_game_specific_terms():
    sources = [
        path for kind in ("py", "js", "html") for path in (ROOT / "hackdsl").rglob(f"*.{kind}")
    ]
    matches = {path: re.findall(GAME_WORDS, path.read_text("utf-8"), re.I) for path in sources}
    assert {path: words for path, words in matches.items() if words} == {}


def test_no_module_imports_a_test_module():
    pattern = re.compile(r"^ *(?:from|import) tests\b(?:[^(\n]*\([^)]*?|.*)\btest_\w+", re.M)
    paths = (ROOT / "tests").rglob("*.py")
    assert [path for path in paths if pattern.search(path.read_text("utf-8"))] == []


def test_no_test_depends_on_the_benchmarks():
    pattern = re.compile(r"""tests[./]benchmarks|["']benchmarks["'/]""")
    paths = set((ROOT / "tests").rglob("*.py")) - set((ROOT / "tests").glob("bench*/**/*.py"))
    assert [path for path in paths if pattern.search(path.read_text("utf-8"))] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_resolve(page):
    text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    for file, _, anchor in (
        link.partition("#") for link in re.findall(r"\]\((?!http)([^)]+)\)", text)
    ):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


@pytest.mark.slow
def test_the_wheel_runs_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)
        assert {
            "hackdsl/py.typed",
            "hackdsl/web/static/index.html",
            "hackdsl/docs/format.md",
        } <= set(wheel.namelist())
    program = (
        "import hackdsl; print(hackdsl.shipped()['keys-and-locks']);"
        "game = hackdsl.load('keys-and-locks').start(settings={'intel': True}, faces='14,1,7,5,6');"
        "game.move('6*5+7+1'); print(game.outcome)"
    )
    process = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True
    )
    path, outcome = process.stdout.splitlines()
    assert Path(path).is_relative_to(tmp_path)
    assert outcome == "success"
