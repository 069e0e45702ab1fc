"""One language server shared by all tests, and a ruleset directory for each test."""

import shutil
from pathlib import Path

import pytest

from tests.lsp.editor import Editor


@pytest.fixture(scope="package")
def _shared_editor():
    editor = Editor()
    yield editor
    assert editor.quit() == (0, "")


@pytest.fixture
def editor(_shared_editor):
    yield _shared_editor
    for uri in list(_shared_editor.versions):
        _shared_editor.close(uri)
    assert _shared_editor.messages == []


@pytest.fixture
def ruleset_directory(tmp_path):
    """A copy of tests/data, with a name that must be percent-encoded in a URI."""
    return Path(shutil.copytree(Path(__file__).parents[1] / "data", tmp_path / "my gämes"))


@pytest.fixture
def vault(ruleset_directory):
    return ruleset_directory / "vault.hack.yaml"


@pytest.fixture
def variant(ruleset_directory):
    """The path of a file that does not exist on disk."""
    return ruleset_directory / "mine.hack.yaml"
