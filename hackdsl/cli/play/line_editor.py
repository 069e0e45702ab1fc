"""Read interactive input, with history and completion if readline is available."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TypeAlias

from hackdsl.cli.formatting import JsonObject
from hackdsl.cli.output import echo, to_unstyled_text
from hackdsl.cli.play.requests import COMMANDS, list_move_prefixes

# Maps the words entered so far to the candidates for the next word.
Completer: TypeAlias = Callable[[list[str]], Iterable[str]]


def read_interactive_line(prompt: str, completer: Completer = lambda words: ()) -> str:
    with suppress(ImportError):
        import readline

        def complete_word(prefix: str, match_index: int) -> str | None:
            words = readline.get_line_buffer()[: readline.get_begidx()].lower().split()
            matches = [
                candidate
                for candidate in completer(words)
                if candidate.lower().startswith(prefix.lower())
            ]
            return (
                to_unstyled_text(matches[match_index], " ") if match_index < len(matches) else None
            )

        readline.set_completer(complete_word)
        readline.set_completer_delims(" /,")
        is_libedit = "libedit" in (readline.__doc__ or "")
        readline.parse_and_bind("bind ^I rl_complete" if is_libedit else "tab: complete")
    try:
        return input(to_unstyled_text(prompt)).strip()
    except (EOFError, KeyboardInterrupt):
        echo()
        raise


def remove_last_history_item() -> None:
    with suppress(ImportError):
        import readline

        if length := readline.get_current_history_length():
            readline.remove_history_item(length - 1)


def list_completions(prompt: JsonObject, words: Sequence[str]) -> list[str]:
    """Return the candidates for the word after `words`, using only data that `prompt` already
    shows.
    """
    if not words:
        return list(dict.fromkeys([*list_move_prefixes(prompt["moves"]), *COMMANDS]))
    for move in prompt["moves"]:
        if move["name"].lower() == words[0] and move["args"]:
            arg = move["args"][min(len(words), len(move["args"])) - 1]
            expects_arg = len(words) <= len(move["args"])
            return list(arg.get("some_of", arg.get("options", ()) if expects_arg else ()))
    command_completions = {
        "set": list(prompt["view"]["vars"]),
        "why": ["all"],
        "hints": ["on", "off"],
    }
    return command_completions.get(words[0].removeprefix("/"), []) if len(words) == 1 else []
