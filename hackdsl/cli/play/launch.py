"""Build the console, game, autosave and transcript from the `play` options."""

import os
from collections.abc import Sequence
from functools import partial
from typing import Literal

import click

import hackdsl
from hackdsl.cli.files import check_output_path, write_document
from hackdsl.cli.loading import load_ruleset
from hackdsl.cli.play.autosave import Autosave, format_transcript
from hackdsl.cli.play.console import Console
from hackdsl.cli.play.hints import build_hint_event
from hackdsl.cli.play.menus import choose_game
from hackdsl.cli.play.options import PlayOptions
from hackdsl.cli.play.physical_dice import PhysicalDice
from hackdsl.cli.play.protocol import LineProtocol
from hackdsl.cli.play.screen import Screen
from hackdsl.cli.play.session import Session
from hackdsl.cli.play.start_events import iter_start_events
from hackdsl.cli.play.terminal import Terminal
from hackdsl.cli.progress import show_progress
from hackdsl.engine.dice_source import DiceCallback


def launch_session(options: PlayOptions) -> None:
    if options.transcript:
        check_output_path(options.transcript)
    console: Console = (
        LineProtocol() if options.as_json else Terminal(is_shared=options.seat is None)
    )
    dice = None
    if isinstance(console, LineProtocol) and options.ask_dice and not options.dice:
        dice = PhysicalDice(console, options.seat)
    asks_rolls = options.dice == "ask" or (options.ask_dice and not (dice or options.dice))
    resume_path = options.save if options.save and os.path.lexists(options.save) else None
    previous_game = hackdsl.open_game(options.after) if options.after and not resume_path else None
    try:
        game = (
            hackdsl.open_game(resume_path)
            if resume_path
            else _start_new_game(options, console, "ask" if asks_rolls else dice, previous_game)
        )
    except EOFError:
        console.show({"event": "paused"})
        return
    if dice:
        game.use_dice(_bypass_for_bots(game, dice))
    elif asks_rolls or options.dice:
        game.use_dice("ask" if asks_rolls else None)
    goal = options.goal and game.ruleset.goal(game.scene, options.goal)
    build_hint = partial(build_hint_event, game, goal, options.budget)
    _apply_bot_options(game, options.bots)
    screen, autosave = Screen(game, options.seat), Autosave(game, resume_path)
    if options.save and not resume_path:
        autosave.start_saving(options.save)

    def write_transcript() -> None:
        if options.transcript:
            write_document(format_transcript(game, screen.shared_viewer), options.transcript)

    # Write once now, to detect an unwritable path before play starts.
    write_transcript()
    for event in iter_start_events(game, options, bool(resume_path), previous_game):
        console.show(event)
    if resume_path:
        console.show_history(screen.take_new_events())
    try:
        Session(game, console, screen, autosave, dice, build_hint, options.hints).run()
    finally:
        write_transcript()


def _apply_bot_options(game: hackdsl.Game, bots: Sequence[str]) -> None:
    with show_progress("Thinking") as progress:
        for bot_option in bots:
            seat, _, kind = map(str.strip, bot_option.partition("="))
            game.set_bot(
                seat, None if kind.lower() == "none" else kind or "best", progress=progress
            )
        game.run_bots(progress)


def _bypass_for_bots(game: hackdsl.Game, dice: PhysicalDice) -> DiceCallback:
    return lambda request: None if game.to_move in game.bots else dice(request)


def _start_new_game(
    options: PlayOptions,
    console: Console,
    dice: PhysicalDice | Literal["ask"] | None,
    previous_game: hackdsl.Game | None,
) -> hackdsl.Game:
    if options.ruleset is not None:
        ruleset, scene = (
            load_ruleset(options.ruleset, options.scene, options.settings),
            options.scene,
        )
    elif isinstance(console, Terminal):
        ruleset, scene = choose_game(console, options.scene)
    else:
        raise click.UsageError("With --json, name a RULESET, or a --save to resume.")
    return ruleset.start(
        scene,
        options.settings,
        seed=options.seed,
        faces=options.faces,
        dice=dice,
        after=previous_game,
    )
