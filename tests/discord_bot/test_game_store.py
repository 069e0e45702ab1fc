import pytest

import hackdsl
from hackdsl.discord_bot.channel_games import ChannelGame, GameStore


@pytest.fixture
def store(tmp_path):
    store = GameStore(tmp_path)
    store.write(1, ChannelGame(hackdsl.load("skill-challenge").start(), 11, {"player": 22}))
    return store


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"owner_id": 11', '"owner_id": "11"', "its `owner_id` is invalid"),
        ('{"player": 22}', '{"player": 2.2e1}', "its `user_ids` is invalid"),
        ('"shown_counts": {}', '"shown_counts": []', "its `shown_counts` is invalid"),
        ('{"hackdsl_discord"', '{\n  ,"hackdsl_discord"', "invalid at line 2, column 3"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(store, tmp_path, old, new, cause):
    path = tmp_path / "1.json"
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(hackdsl.SaveError, match=cause):
        store.read(1)


def test_a_failed_write_keeps_the_old_game(store, tmp_path, monkeypatch):
    def fail_to_sync(descriptor):
        raise OSError(28, "No space left on device")

    channel_game = store.read(1)
    channel_game.owner_id = 33
    monkeypatch.setattr("os.fsync", fail_to_sync)
    with pytest.raises(hackdsl.SaveError, match="No space left"):
        store.write(1, channel_game)
    assert store.read(1).owner_id == 11
    assert [path.name for path in tmp_path.iterdir()] == ["1.json"]
