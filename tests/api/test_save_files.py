"""A file that is saved repeatedly is updated in place and remains valid."""

import json
import os
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

import hackdsl
from hackdsl.storage import save_files


@pytest.fixture
def game():
    return hackdsl.load(Path(__file__).parents[1] / "data" / "saves-v1" / "cellar.hack.yaml").start(
        seed=1
    )


@pytest.fixture
def path(game, tmp_path):
    """A save file with padding and two moves."""
    game.save_to(path := tmp_path / "game.json")
    for _ in range(2):
        game.move("listen")
        game.save_to(path)
    return path


def test_the_file_is_always_the_save_and_is_seldom_replaced(game, path, monkeypatch):
    replaced, replace = [], Path.replace
    monkeypatch.setattr(Path, "replace", lambda *paths: replaced.append(replace(*paths)))
    monkeypatch.setattr(os, "fsync", lambda file: None)
    for turn in range(400):
        for _ in range(turn % 3):
            game.move("listen")
        game.save_to(path)
        assert json.loads(path.read_bytes()) == game.save()
    assert 1 <= len(replaced) <= 5


def test_a_torn_write_loses_only_its_own_move(game, path):
    before, expected_save = path.read_bytes(), game.save()
    game.move("lock")
    game.save_to(path)
    after = path.read_bytes()
    changed_offsets = [
        offset for offset, (old, new) in enumerate(zip(before, after, strict=True)) if old != new
    ]
    for split_offset in changed_offsets[1:-1]:
        for torn_write in (
            after[:split_offset] + before[split_offset:],
            before[:split_offset] + after[split_offset:],
        ):
            path.write_bytes(torn_write)
            assert hackdsl.open_game(path).save() == expected_save


def test_a_truncated_file_is_reported_as_damaged(path):
    path.write_bytes(path.read_bytes()[:-10])
    with pytest.raises(hackdsl.SaveError, match="damaged"):
        hackdsl.open_game(path)


def test_a_failed_write_is_repaired_by_the_next_save(game, path, monkeypatch):
    def fail_fsync(file):
        raise OSError(28, "No space left on device")

    game.move("lock")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail_fsync)
        with pytest.raises(hackdsl.SaveError, match="No space"):
            game.save_to(path)
    game.move("listen")
    game.save_to(path)
    assert json.loads(path.read_bytes()) == game.save()


@pytest.mark.parametrize("is_first", [True, False])
def test_the_later_of_two_writers_stops(game, path, is_first):
    other = hackdsl.open_game(path)
    early, late = (game, other) if is_first else (other, game)
    early.move("lock")
    early.save_to(path)
    late.move("leave")
    with pytest.raises(hackdsl.SaveError, match="your game is safe in") as caught:
        late.save_to(path)
    assert hackdsl.open_game(path).save() == early.save()
    assert hackdsl.open_game(caught.value.hint.split(" in ", 1)[1]).save() == late.save()


def test_a_deleted_file_is_written_again(game, path):
    path.unlink()
    game.move("lock")
    game.save_to(path)
    assert hackdsl.open_game(path).save() == game.save()


def test_on_windows_a_save_takes_a_lock_and_is_appended_in_place(game, tmp_path, monkeypatch):
    """Simulates Windows, where `stat` gives the creation time as `st_ctime_ns`."""
    operations, original_stat = [], Path.stat
    msvcrt = SimpleNamespace(
        LK_LOCK="lock", LK_UNLCK="unlock", locking=lambda _, mode, size: operations.append(mode)
    )
    monkeypatch.setitem(sys.modules, "msvcrt", msvcrt)
    monkeypatch.setattr(save_files, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(
        Path, "stat", lambda path, **options: os.stat_result(tuple(original_stat(path, **options)))
    )
    path, inodes = tmp_path / "game.json", []
    for _ in range(3):
        game.move("listen")
        game.save_to(path)
        inodes.append(path.stat().st_ino)
    assert inodes[1] == inodes[2]
    assert operations == ["lock", "unlock"] * 3


@pytest.mark.parametrize(
    ("text", "cause"), [(" \n", "the file is empty"), ("{\n  // note\n}", "line 2, column 3")]
)
def test_invalid_json_is_refused_with_its_position(tmp_path, text, cause):
    (path := tmp_path / "game.json").write_text(text)
    with pytest.raises(hackdsl.SaveError, match=cause):
        hackdsl.open_game(path)
