"""A scratch git repository with a base ruleset and a variant of it."""

import subprocess

BASE = """\
hackdsl: 1
inputs:
  target: 4
  bonus: 0
states:
  attempt:
    cases:
      success: {when: 1d10 + bonus >= target, go: opened}
      failure: {go: caught}
outcomes:
  opened: {win: true}
  caught: {}
"""
VARIANT = "hackdsl: 1\nextends: ../base\ninputs:\n  bonus: {default: 1}\n"


def run_git(directory, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    command = ["git", "-C", directory, *identity, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def commit_all(directory):
    run_git(directory, "add", "--all")
    run_git(directory, "commit", "--message", "Change the rules")


def create_repository(directory):
    (directory / "house").mkdir()
    (directory / "base.hack.yaml").write_text(BASE)
    (directory / "house" / "easy.hack.yaml").write_text(VARIANT)
    (directory / "other.hack.yaml").write_text(BASE)
    run_git(directory, "init")
    commit_all(directory)
    return directory


def replace_text(path, old_text, new_text):
    path.write_text(path.read_text().replace(old_text, new_text))
