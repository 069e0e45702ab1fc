"""The behaviour of `hackdsl site` that does not need the runtime."""

import json
import os
import subprocess
import sys

from hackdsl.site.builder import build_pages, write_site
from tests.web.support import VAULT


def run_failing_site_command(*arguments, **variables):
    command = [sys.executable, "-m", "hackdsl", "site", "--json", *map(str, arguments)]
    process = subprocess.run(command, capture_output=True, env=os.environ | variables)
    assert process.returncode
    return json.loads(process.stdout)["error"]


def test_a_missing_dependency_is_named(tmp_path):
    error = run_failing_site_command(
        "--out", tmp_path / "site", "--cache", tmp_path / "cache", PATH=str(tmp_path)
    )
    assert error["code"] == "no-runtime"
    assert "Node.js" in error["message"]
    assert not (tmp_path / "site").exists()


def test_a_broken_ruleset_stops_the_build(tmp_path):
    (broken := tmp_path / "broken.hack.yaml").write_text("hackdsl: 1\nextends: nothing\n")
    error = run_failing_site_command(VAULT, broken, "--out", tmp_path / "site")
    assert (error["code"], error["line"]) == ("not-found", 2)


def test_a_directory_with_other_files_is_not_modified(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert run_failing_site_command("--out", tmp_path)["code"] == "exists"
    assert (tmp_path / "index.html").read_text() == "mine"


def test_a_second_build_replaces_only_the_first(tmp_path):
    write_site(tmp_path, {"old.js": b""}, {})
    first = (tmp_path / "service-worker.js").read_text()
    (tmp_path / "CNAME").write_text("mine")
    write_site(tmp_path, {"new.js": b""}, {})
    assert {"CNAME", "new.js", "old.js"} & {path.name for path in tmp_path.iterdir()} == {
        "CNAME",
        "new.js",
    }
    assert (tmp_path / "service-worker.js").read_text() != first


def test_a_variant_goes_with_its_base_and_without_its_path(tmp_path):
    (variant := tmp_path / "harder.hack.yaml").write_text(f"hackdsl: 1\nextends: {VAULT}\n")
    catalogue_json = build_pages([str(variant)])["rulesets.json"].decode()
    assert "How skilled is the thief?" in json.loads(catalogue_json)["texts"]["harder"]
    assert str(VAULT.parent) not in catalogue_json and str(tmp_path) not in catalogue_json
