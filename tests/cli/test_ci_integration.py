"""The GitHub Action's script and the pre-commit hook, in scratch repositories."""

import os
import shlex
import subprocess
import sys

import pytest
from ruamel.yaml import YAML

from tests.cli.git_support import commit_all, create_repository, replace_text, run_git
from tests.cli.support import ROOT, run_cli

ACTION_DIRECTORY = ROOT / ".github" / "actions" / "check-rulesets"


def run_action(workspace, inputs):
    """Run the action's last step with `inputs`. Return the process and the job summary."""
    action = YAML(typ="safe").load(ACTION_DIRECTORY / "action.yml")
    values = {
        f"inputs.{name}": inputs.get(name, spec["default"])
        for name, spec in action["inputs"].items()
    }
    values["steps.python.outputs.python-path"] = sys.executable
    step = action["runs"]["steps"][-1]
    summary_path = workspace.parent / "summary.md"
    environment = {name: values[text.strip("${} ")] for name, text in step["env"].items()} | {
        "GITHUB_ACTION_PATH": str(ACTION_DIRECTORY),
        "GITHUB_STEP_SUMMARY": str(summary_path),
        "PYTHONPATH": str(ROOT),
    }
    process = subprocess.run(
        ["bash", "-c", step["run"]],
        cwd=workspace,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    return process, summary_path.read_text()


@pytest.fixture
def repository(tmp_path):
    (tmp_path / "origin").mkdir()
    return create_repository(tmp_path / "origin")


def test_action_fetches_the_base_of_a_shallow_clone(repository, tmp_path):
    base = run_git(repository, "rev-parse", "HEAD").strip()
    replace_text(repository / "base.hack.yaml", "target: 4", "target: 9")
    commit_all(repository)
    run_git(tmp_path, "clone", "--depth=1", repository.as_uri(), "clone")
    inputs = {"base": base, "max-change": "5%", "paths": "house\nother.hack.yaml\n"}
    process, summary = run_action(tmp_path / "clone", inputs)
    assert process.returncode == 1
    assert "### house/easy.hack.yaml: changed" in summary
    assert "| win | 80.00% | 30.00% | -50.00 points | over the limit |" in summary


@pytest.mark.parametrize(("strict", "exit_code"), [("true", 1), ("false", 0)])
def test_action_annotates_the_first_push(repository, strict, exit_code):
    replace_text(repository / "other.hack.yaml", "inputs:", "inputs:\n  spare: 1")
    process, summary = run_action(repository, {"base": "0" * 40, "strict": strict})
    assert process.returncode == exit_code
    assert "::warning file=other.hack.yaml,line=3," in process.stdout
    assert "no base revision" in summary


def test_hook_checks_transitive_variants(repository, monkeypatch):
    monkeypatch.chdir(repository)
    (repository / "third.hack.yaml").write_text(
        "hackdsl: 1\nextends: house/easy\nexamples:\n  fair: {odds: {win: 80%}}\n"
    )
    (hook,) = YAML(typ="safe").load(ROOT / ".pre-commit-hooks.yaml")
    arguments = shlex.split(hook["entry"])[1:]
    assert run_cli(*arguments, "base.hack.yaml").out.startswith("Checked 3 files")
    replace_text(repository / "base.hack.yaml", "target: 4", "target: 9")
    assert run_cli("validate", "base.hack.yaml").code == 0
    result = run_cli(*arguments, "base.hack.yaml")
    assert (result.code, "third.hack.yaml" in result.out) == (1, True)
