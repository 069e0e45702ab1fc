"""Subprocess tests: kills, full disks, concurrent writers, closed pipes, Ctrl-C and terminals."""

import json
import os
import select
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

import hackdsl
from tests.cli.support import HACKDSL, RACE, VAULT, VOLLEY

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and terminals"),
]

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
TIMEOUT_SECONDS = 60


@contextmanager
def start_process(*args, **options):
    with subprocess.Popen([*HACKDSL, *map(str, args)], **(PIPES | options)) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for_event(process, kind):
    return next(event for event in map(json.loads, process.stdout) if event.get("event") == kind)


def send_line(process, text):
    process.stdin.write(f"{text}\n".encode())
    process.stdin.flush()


def test_a_kill_during_saves_loses_no_acknowledged_move(tmp_path):
    save, turns = tmp_path / "game.json", 0
    for acknowledged_count in (1, 4, 9):
        with start_process("play", VAULT, "--json", "--save", save) as process:
            send_line(process, "set tries 5\n" * 2000)
            # A resumed game emits its earlier rulings again.
            for _ in range(turns + acknowledged_count):
                wait_for_event(process, "ruling")
            time.sleep(acknowledged_count / 3000)
            process.kill()
            assert process.wait() == -signal.SIGKILL
        before, turns = turns, hackdsl.open_game(save).turn
        assert turns >= before + acknowledged_count


def test_a_full_disk_stops_no_game_and_corrupts_no_save(tmp_path):
    import resource

    save = tmp_path / "game.json"
    hackdsl.load(VAULT).start(faces=[3]).save_to(save)
    original_bytes = save.read_bytes()

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    with start_process(
        "play", "--save", save, preexec_fn=limit_file_size, env=environment
    ) as process:
        out, err = process.communicate(b"1\n3\n")
    assert (out.count(b"Not saved: "), b"Outcome: opened" in out) == (2, True)
    assert (process.returncode, b"could not be saved" in err) == (1, True)
    assert (save.read_bytes(), list(tmp_path.iterdir())) == (original_bytes, [save])


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_output_to_a_full_disk(flags):
    with (
        Path("/dev/full").open("wb") as full,
        start_process("roll", "d6", *flags, stdout=full) as process,
    ):
        _, err = process.communicate()
    assert (process.returncode, err) == (1, b"error[system]: No space left on device\n")


def test_two_processes_on_one_save_both_keep_their_game(tmp_path):
    args = ("play", VAULT, "--json", "--faces", "3", "--save", tmp_path / "game.json")
    with start_process(*args) as first:
        wait_for_event(first, "prompt")
        with start_process(*args) as second:
            wait_for_event(second, "prompt")
            first.communicate(b"1\n")
            out, _ = second.communicate(b"2\n")
    assert (first.returncode, second.returncode) == (0, 1)
    assert json.loads(out)["error"]["code"] == "save-conflict"
    moves = {
        (path.name == "game.json", event["move"])
        for path in tmp_path.iterdir()
        for event in hackdsl.open_game(path).events(None)
        if event["event"] == "move"
    }
    assert moves == {(True, "guess 1"), (False, "guess 2")}


def test_a_closed_pipe_ends_quietly():
    with start_process("roll", "d6", "--times", "1000000") as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_ctrl_c_pauses_a_game():
    with start_process("play", VAULT, "--json") as process:
        wait_for_event(process, "prompt")
        process.send_signal(signal.SIGINT)
        assert (process.stdout.read(), process.wait()) == (b'{"event": "paused"}\n', 130)
        assert process.stderr.read() == b""


def test_a_terminal_without_unicode_gets_ascii_fallbacks():
    with start_process("odds", "d2/2", env=os.environ | {"PYTHONIOENCODING": "ascii"}) as process:
        out, err = process.communicate()
    assert (b"1/2  50.00%" in out, b"####" in out, err) == (True, True, b"")


def test_a_roll_imports_nothing_heavy():
    env = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    with start_process("roll", "2d6", env=env) as process:
        imported = {line.split()[-1].decode() for line in process.communicate()[1].splitlines()}
    assert "click" in imported
    assert not imported & {"numpy", "rich", "ruamel.yaml", "jsonschema", "gmpy2"}


class Terminal:
    def __init__(self, descriptor):
        self.descriptor = descriptor

    def type(self, text, expected_text):
        """Write `text` and return the terminal's output up to `expected_text`."""
        os.write(self.descriptor, text.encode())
        output = b""
        while expected_text.encode() not in output:
            assert select.select([self.descriptor], [], [], TIMEOUT_SECONDS)[0], output
            output += os.read(self.descriptor, 65536)
        return output.decode()


@contextmanager
def start_on_terminal(*args, **variables):
    controller_fd, terminal_fd = os.openpty()
    env = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | variables
    streams = dict.fromkeys(PIPES, terminal_fd)
    try:
        with start_process(*args, env=env, start_new_session=True, **streams) as process:
            yield process, Terminal(controller_fd)
    finally:
        os.close(controller_fd)
        os.close(terminal_fd)


def test_on_a_terminal_the_outcome_can_be_undone(tmp_path):
    with start_on_terminal("play", VAULT, "--faces", "3") as (process, terminal):
        assert "\x1b[36m" in terminal.type("", "thief> ")
        assert "Outcome: opened" in terminal.type("3\n", "\n> ")
        terminal.type("undo\n", "thief> ")
        terminal.type(f"save {tmp_path / 'game.json'}\n", "now kept")
        terminal.type("go jammed\n", "Press Enter")
        terminal.type("\n", "")
        assert process.wait(TIMEOUT_SECONDS) == 0
    assert hackdsl.open_game(tmp_path / "game.json").outcome == "jammed"


def test_tab_completes_and_no_color_is_obeyed():
    pytest.importorskip("readline")
    with start_on_terminal("play", VAULT, NO_COLOR="1") as (_, terminal):
        assert "\x1b[36m" not in terminal.type("", "thief> ")
        assert "force " in terminal.type("fo\t", "rce ")


def test_long_work_shows_progress_and_stops_on_ctrl_c():
    args = ("simulate", RACE, "--games", "2000000", "--workers", "2")
    with start_on_terminal(*args) as (process, terminal):
        output = terminal.type("", "Playing")
        os.killpg(process.pid, signal.SIGINT)
        output += terminal.type("", "Stopped.")
        assert (process.wait(TIMEOUT_SECONDS), "Traceback" in output) == (130, False)
        with pytest.raises(ProcessLookupError):
            os.killpg(process.pid, 0)


def test_a_shared_terminal_erases_a_choice_that_others_have_yet_to_make(tmp_path):
    rules = tmp_path / "together.hack.yaml"
    rules.write_text(Path(VOLLEY).read_text().replace("seat: me", "seat: me\n    together: true"))
    with start_on_terminal("play", rules) as (_, terminal):
        terminal.type("", "Ann> ")
        assert "\x1b[1A\x1b[J" in terminal.type("wait\n", "Bo> ")
        assert "\x1b[J" not in terminal.type("wait\n", "Outcome")
