"""`hackdsl play` through pipes: its output, each output's audience, and its commands."""

import json
import re
from pathlib import Path
from types import SimpleNamespace

import pytest

import hackdsl
from hackdsl.cli.play import terminal
from tests.cli.support import RACE, SPIES, VAULT, run_cli


def play(ruleset, lines, *options):
    result = run_cli("play", ruleset, *options, stdin="".join(f"{line}\n" for line in lines))
    assert (result.code, result.err) == (0, "")
    return result


def filter_events(result, kind):
    return [event for event in result.events if event["event"] == kind]


def get_say_texts(result):
    return [event["text"] for event in filter_events(result, "say")]


def test_a_game_shows_dice_moves_and_the_outcome():
    out = play(VAULT, ["FORCE", "scr"], "--faces", "1,6,4,2").out
    assert "  guess <number: 1..4>\n" in out
    assert "  2d6: [6] [4] sum 10\n  1d6: [2]\nYou get 12. Nothing stirs.\n" in out
    assert "  slow       It takes all night.\n" in out
    assert out.endswith("Outcome: forced\n")
    assert "\x1b" not in out


def test_a_refused_move_is_explained_and_asked_again():
    out = play(VAULT, ["gues 9", "hnit", "/fly", "/set tries", "3"], "--faces", "3").out
    for text in ("from 1 to 4", "mean 'hint'?", "no command 'fly'", "`set VAR VALUE`"):
        assert text in out
    assert out.endswith("Outcome: opened\n")


def test_the_end_of_input_and_quit_both_pause():
    assert play(VAULT, []).out.endswith("Paused.\n")
    assert play(VAULT, ["quit", "3"], "--faces", "3").out.endswith("Paused.\n")


@pytest.mark.parametrize("stdin_bytes", [b"\xef\xbb\xbfguess 3\r\n", b"\xff\xfe\n\n  guess\t3  "])
def test_input_as_other_programs_write_it(stdin_bytes):
    assert run_cli("play", VAULT, "--faces", "3", stdin=stdin_bytes).out.endswith(
        "Outcome: opened\n"
    )


def test_an_oversized_line_is_one_refusal():
    result = play(VAULT, ["x" * 2_500_000, "3"], "--faces", "3", "--json")
    assert [event["code"] for event in filter_events(result, "refused")] == ["limit"]
    assert result.events[-1]["outcome"] == "opened"


def test_an_action_wins_over_a_command_unless_a_slash_forces_it():
    assert "Ada undoes the knot." in play(SPIES, ["undo"]).out
    assert "no move to take back" in play(SPIES, ["/undo"]).out


def test_every_seat_receives_each_of_its_events_once():
    result = play(SPIES, ["wait", "listen", "plant south", "leave"], "--json")
    assert get_say_texts(result) == ["For ada and bo.", "For all.", "For cy.", "For ada."]


def test_the_gm_is_asked_without_showing_secrets():
    lines = ["wait", "listen", "help", "why", "hint", "transcript", "plant west", "plant south"]
    for options in [], ["--json"], ["--seat", "ada"], ["--seat", "cy", "--json"]:
        out = play(SPIES, [*lines, "leave"], "--faces", "5", *options).out
        assert "out" in out.splitlines()[-1]
        assert not any(secret in out for secret in ("7005", "south", "north", "plant"))
        assert ("8000" in out) == ("--seat" not in options)
    assert "The code is 7005." in play(SPIES, lines, "--faces", "5", "--seat", "GM").out


def test_a_players_secret_is_hidden_while_the_gm_is_prompted():
    prompts = filter_events(play(SPIES, ["wait", "listen", "moves"], "--json"), "prompt")
    summaries = [
        (prompt["seat"], list(prompt["view"]["vars"]), len(prompt["moves"])) for prompt in prompts
    ]
    assert summaries == [("ada", [], 2), ("bo", ["hand"], 1), ("gm", [], 0), ("gm", [], 1)]


def test_the_transcript_holds_only_what_every_player_saw(tmp_path):
    file = tmp_path / "log.txt"
    lines = ["wait", "listen", "plant south", "leave"]
    play(SPIES, lines, "--seat", "gm", "--transcript", file)
    assert file.read_text() == "Spies\nFor all.\nbo: listen\nbo: leave\nOutcome: out\n"


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_moves_never_lists_another_seats_choice(options):
    lines = ["wait", "moves", "listen", "moves"]
    out = play(SPIES, lines, "--seat", "cy", *options).out
    assert "plant" not in out and out.count("listen") == 1


def test_rulings_and_undo():
    lines = ["set tries = 1", "1", "x"]
    assert "Outcome: jammed" in play(VAULT, lines, "--faces", "3").out
    lines = ["set notch 2", "undo", "2", "go opened"]
    out = play(VAULT, lines, "--faces", "3").out
    assert "Higher." in out
    assert "notch" not in out
    assert out.endswith("Outcome: opened\n")


def test_hints_use_the_acting_seats_objective():
    # With `root=1`, the warden faces the same choice between rush and probe as the runner.
    options = ("--set", "root=1", "--faces", "blank")
    runner = play(RACE, ["hint"], *options).out.split("from there:")[1].split("Paused")[0]
    out = play(RACE, ["probe", "hint"], *options).out
    assert "The chance of preventing breached, if warden plays well from there:" + runner in out
    assert "probe  75.00%" in runner  # p = 2/3 + (1 - p) / 3


def test_the_gm_switches_hints_off():
    result = play(VAULT, ["hint", "hints on", "hint", "hints OFF", "hint"], "--no-hints", "--json")
    responses = [event["event"] for event in result.events if event["event"] in ("hint", "refused")]
    assert responses == ["refused", "hint", "refused"]


def test_real_dice_are_asked_for_again_after_a_typo():
    result = play(VAULT, ["force", "7", "6, 5", "2 4", "slow"], "--ask-dice", "--json")
    assert [event["faces"] for event in filter_events(result, "roll")] == [[6, 5], [2]]
    assert [event["code"] for event in filter_events(result, "refused")] == ["bad-face"]
    assert filter_events(result, "note")[0]["text"] == "No die was rolled for 4."


def test_only_the_gm_is_asked_for_hidden_dice():
    assert not filter_events(play(VAULT, [], "--ask-dice", "--json"), "die")
    result = play(VAULT, ["4", "guess 4"], "--ask-dice", "--json", "--seat", "GM")
    assert [event["hidden"] for event in filter_events(result, "die")] == [True]
    assert result.events[-1]["outcome"] == "opened"


def test_symbol_dice_go_by_short_names():
    result = play(RACE, ["rush", "hi + hi, - hit"], "--ask-dice", "--json")
    assert filter_events(result, "roll")[0]["faces"] == ["hit+hit", "blank", "hit"]


def test_a_move_left_without_its_dice_is_not_made(tmp_path):
    save = tmp_path / "game.json"
    play(VAULT, ["force", "6"], "--ask-dice", "--json", "--save", save)
    assert not filter_events(play(VAULT, [], "--save", save, "--json"), "move")


def test_a_save_resumes_at_its_roll_request(tmp_path):
    save = tmp_path / "game.json"
    play("skirmish", ["17", "[20]"], "--ask-dice", "--save", save)
    out = play("skirmish", ["21", "3"], "--save", save).out
    assert "d20 cannot show '21'" in out
    assert re.findall(r"(\w+), Initiative, 1d20: .(\d+)", out) == [
        ("Ilsa", "16"),
        ("Tomas", "20"),
        ("Ogre", "3"),
    ]


def test_a_shared_screen_rolls_hidden_dice_itself():
    [prompt] = filter_events(play(VAULT, [], "--dice", "ask", "--json"), "prompt")
    assert "roll_request" not in prompt
    [prompt] = filter_events(play(VAULT, [], "--dice", "ask", "--json", "--seat", "gm"), "prompt")
    assert prompt["roll_request"]["hidden"]


def test_only_public_notes_and_rolls_reach_the_transcript(tmp_path):
    lines = ["note Dusk falls", "gmnote I lie", "roll 1d6+1", "gmroll 1d8"]
    options = "--faces", "20,1,1,4,7", "--transcript", (path := tmp_path / "log.txt")
    out = play("skirmish", lines, *options).out
    assert "Ilsa notes privately: I lie" in out and "Ilsa rolls 1d8 privately: [7]" in out
    assert path.read_text().endswith("Ilsa notes: Dusk falls\n  Ilsa rolls 1d6+1: [4] total 5\n")


def test_the_tracker_reprints_only_the_rows_that_changed():
    lines = ["attack Ogre", "set health[Tomas] 0", "add_row foes Ogre 2 health=30 damage=1d4 + 1"]
    screens = play("skirmish", lines, "--faces", "20,10,1,20,1,1").out.split("Health\n")[1:]
    rows = [re.findall(r"(?m)^  [→ ] (\w+(?: 2)?) +[●○ ]*(\d+)/", screen) for screen in screens]
    assert rows[:3] == [
        [("Ilsa", "9"), ("Tomas", "7"), ("Ogre", "18")],
        [("Ogre", "15")],
        [("Tomas", "0")],
    ]
    assert "fallen" in screens[2] and ("Ogre 2", "30") in rows[3]


def test_a_save_resumes_under_its_own_rules(tmp_path):
    rules, save = tmp_path / "mine.hack.yaml", tmp_path / "game.json"
    rules.write_text(Path(VAULT).read_text())
    play(rules, ["1"], "--faces", "3", "--save", save)
    rules.write_text(rules.read_text().replace("Lower.", "Down."))
    out = play(rules, [], "--save", save, "--seed", "0", "--scene", "other").out
    for text in ("has changed since", "Ignored --seed", "not 'other'", "Higher."):
        assert text in out
    assert "saved from 'The vault dial'" in play(RACE, [], "--save", save).out
    rules.unlink()
    out = play(rules, ["3"], "--save", save).out
    assert "cannot be loaded now" in out
    assert out.endswith("Outcome: opened\n")


@pytest.mark.parametrize("content", ["", '{"hackdsl_save": 1, "enc', "my notes"])
def test_a_damaged_save_is_left_untouched(tmp_path, content):
    save = tmp_path / "game.json"
    save.write_text(content)
    result = run_cli("play", VAULT, "--save", save, "--json", stdin="force\n")
    assert (result.code, result.json["error"]["code"]) == (1, "bad-save")
    assert save.read_text() == content


def test_piped_lines_cannot_name_files(tmp_path):
    assert "only at a terminal" in play(VAULT, [f"save {tmp_path / 'x'}"]).out
    assert not list(tmp_path.iterdir())


def test_settings_come_from_files_then_the_last_encounter_then_set(tmp_path):
    rules, save, sheet = (tmp_path / name for name in ("a.yaml", "game.json", "me.yaml"))
    extra = "vars: {tries: {carry: skill}}"
    rules.write_text(f"hackdsl: 1\nextends: {json.dumps(VAULT)}\n{extra}\n")
    sheet.write_text("skill: 4\nmake: fine\n")
    play(rules, ["3"], "--faces", "3", "--save", save)

    def get_inputs(*options):
        return play(rules, [], "--json", *options).events[0]["inputs"]

    assert get_inputs("--after", save) == {"skill": 1, "make": "plain"}
    assert get_inputs("--after", save, "--with", sheet) == {"skill": 1, "make": "fine"}
    assert get_inputs("--set", "skill=5", "--with", sheet) == {"skill": 5, "make": "fine"}


def test_with_no_ruleset_the_shipped_ones_are_offered():
    out = run_cli("play", stdin="nothing\nkeys-and-locks\n").out
    names = [line.split()[1] for line in out.splitlines()[2:6]]
    assert set(names) == {"keys-and-locks", "crack-hack-smack", "mage-hacking", "slicing"}
    assert "calculate" in out
    assert run_cli("play", "--json").code == 2


def test_a_rulesets_text_cannot_inject_terminal_escapes(tmp_path):
    rules = tmp_path / "a.yaml"
    text = r'"[red]\e[2Jhello\a"'
    action = f"{{help: {text}, say: {text}, go: end}}"
    states = f"states: {{s: {{actions: {{act: {action}}}}}}}"
    rules.write_text(f"hackdsl: 1\ntitle: {text}\n{states}\noutcomes: {{end: {{}}}}\n")
    out = play(rules, ["transcript", "act"]).out
    assert out.count("[red]\ufffd[2Jhello\ufffd") == 4


def test_the_menus_are_grouped_and_take_commands():
    out = run_cli("play", stdin="help\nmage\nmage-h\nzzz\nEXIT\n1\n").out
    assert out.count("\nGallery\n") == 2
    assert "mage-dice" not in out
    for text in ("That could be", "A system that nobody is watching", "There is no scene 'zzz'"):
        assert text in out
    assert out.endswith("Paused.\n")
    assert "Hours left" not in out


@pytest.mark.parametrize("form", ["{}", '{{"request": "{}"}}'])
def test_undo_and_quit_at_a_die_leave_the_move_unmade(form):
    lines = ["force", "6", form.format("undo"), "force", "1", form.format("quit"), "1"]
    result = play(VAULT, lines, "--ask-dice", "--json")
    assert [event["number"] for event in filter_events(result, "die")] == [1, 2, 1, 2]
    assert [event["text"] for event in filter_events(result, "note")] == ["That move was not made."]
    assert filter_events(result, "move") == filter_events(result, "refused") == []
    assert result.events[-1] == {"event": "paused"}


def test_an_opening_roll_cannot_be_undone():
    result = play(VAULT, ["undo", "4", "guess 4"], "--ask-dice", "--json", "--seat", "gm")
    assert len(filter_events(result, "refused")) == 1
    assert result.events[-1]["outcome"] == "opened"


def test_a_roll_prompt_names_the_roll_and_explains_itself_once(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", SimpleNamespace(isatty=lambda: True))
    monkeypatch.setattr(terminal, "read_interactive_line", lambda label, suggest: label)
    game, console = hackdsl.load("skirmish").start(dice="ask"), terminal.Terminal(is_shared=True)
    for label in ("Ilsa, initiative (1d20+1)> ", "Tomas, initiative (1d20+3)> "):
        console.show({"event": "prompt", "moves": [], "roll_request": game.roll_request})
        assert console.read_request([]).args == [label]
        game.submit_roll()
    assert capsys.readouterr().out.count("Enter alone") == 1


def test_it_is_reported_when_nothing_carries(tmp_path):
    save, lock = tmp_path / "game.json", tmp_path / "lock.json"
    play(VAULT, ["3"], "--faces", "3", "--save", save)
    assert "Nothing carries over" in play(VAULT, [], "--after", save).out
    play("twist-tap-turn", ["leave"], "--set", "test=failure", "--save", lock)
    assert "Nothing carries" not in play("twist-tap-turn", [], "--after", lock).out


def test_a_fraction_keeps_its_bound():
    out = play("mage-hacking", ["set hour 3.5"], "--faces", "8,8,8,8,8,8").out
    assert "Hours used: 3½/12" in out


@pytest.mark.parametrize("line", ["Why ALL", '{"request": "why", "detail": true}'])
def test_why_all_gives_the_detail(line):
    result = play(VAULT, ["force", "why", line], "--faces", "1,6,4,2", "--json")
    short, full = (event["lines"] for event in filter_events(result, "why"))
    assert (
        0 < len(short) <= 3
        and any(" = 2d6" in detail_line for detail_line in full)
        and short != full
    )
