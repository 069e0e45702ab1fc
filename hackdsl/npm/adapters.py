"""The calls whose JavaScript form differs from the Python API's, mostly for lack of files."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, TypeAlias

import hackdsl
from hackdsl import Diagnostic, Expression, Game, Ruleset, RulesetError, SaveError
from hackdsl.diagnostics import quote_text, suggest_spelling
from hackdsl.storage.save_files import parse_upload

if TYPE_CHECKING:
    from hackdsl.convert import Converted

_Source: TypeAlias = str | dict[str, Any]


def _require_shipped(name: str) -> str:
    if name not in hackdsl.shipped():
        hint = (
            suggest_spelling(name, hackdsl.shipped()) or "give a ruleset of your own as `{ text }`"
        )
        raise RulesetError(
            "not-found", f"no shipped ruleset is called {quote_text(name)}", hint=hint
        )
    return name


def _read_as_file(read: Callable[..., Any], file: dict[str, str], **options: Any) -> Any:
    with TemporaryDirectory() as directory:
        (path := Path(directory, Path(file["name"]).name)).write_text(file["text"], "utf-8")
        return read(path, **options)


def _conversion_to_json(converted: "Converted") -> dict[str, object]:
    return {"text": converted.text, "notes": [note.to_json() for note in converted.notes]}


class Package:
    roll = staticmethod(partial(hackdsl.roll, show_dice=True))
    rolls = staticmethod(hackdsl.rolls)
    odds = staticmethod(hackdsl.odds)

    def load(self, source: _Source) -> Ruleset:
        if isinstance(source, str):
            return hackdsl.load(_require_shipped(source))
        return hackdsl.loads(**source)

    def validate(
        self, source: _Source, deep: bool = False, examples: bool = True, budget: int | None = None
    ) -> list[Diagnostic]:
        if isinstance(source, str):
            name = _require_shipped(source)
            return hackdsl.validate(name, deep=deep, examples=examples, budget=budget)
        return hackdsl.validate_text(**source, deep=deep, examples=examples, budget=budget)

    def restore(self, text: str) -> Game:
        return hackdsl.restore(parse_upload(text.encode(errors="surrogatepass")))

    def catalogue(self) -> list[dict[str, Any]]:
        return [
            {name: value for name, value in entry.items() if name != "path"}
            for entry in hackdsl.catalogue()
        ]

    def import_tables(
        self, file: dict[str, str], format: str | None = None, tables: tuple[str, ...] = ()
    ) -> dict[str, object]:
        from hackdsl.convert import import_tables

        return _conversion_to_json(_read_as_file(import_tables, file, format=format, tables=tables))

    def list_tables(self, file: dict[str, str], format: str | None = None) -> Any:
        from hackdsl.convert import list_tables

        return _read_as_file(list_tables, file, format=format)


def _export(ruleset: Ruleset, to: str, **options: Any) -> dict[str, object]:
    from hackdsl.convert import export

    return _conversion_to_json(export(ruleset, to, **options))


def _fit_strategy(ruleset: Ruleset, extends: str | None = None, **options: Any) -> object:
    strategy = ruleset.strategy(**options)
    variant = {"variant": strategy.format_variant(extends)} if extends else {}
    return strategy.to_json() | {"summary": strategy.format_summary()} | variant


def _analyse(ruleset: Ruleset, **options: Any) -> object:
    analysis = ruleset.analyse(**options)
    return analysis.to_json() | {"html": analysis.to_html()}


def _replay(game: Game, record: str) -> None:
    try:
        data = json.loads(record)
    except (ValueError, TypeError):
        raise SaveError("bad-save", "`record` is not one of the texts from `records`") from None
    game.replay(data)


_ADAPTERS: dict[tuple[type, str], Callable[..., object]] = {
    (Ruleset, "export"): _export,
    (Ruleset, "strategy"): _fit_strategy,
    (Ruleset, "analyse"): _analyse,
    (Ruleset, "analyze"): _analyse,
    (Expression, "roll"): partial(Expression.roll, show_dice=True),
    # Saves and records stay JSON strings, because JavaScript would round their large integers.
    (Game, "save"): lambda game: json.dumps(game.save()),
    (Game, "records"): lambda game, since=0: list(map(json.dumps, game.records(since))),
    (Game, "replay"): _replay,
    # The seat may be omitted, for an onlooker.
    (Game, "describe"): lambda game, seat=None: game.describe(seat),
    (Game, "view"): lambda game, seat=None, **options: game.view(seat, **options),
    (Game, "events"): lambda game, seat=None, since=0: game.events(seat, since),
    (Game, "why"): lambda game, seat=None, detail=False: game.why(seat, detail),
}


def get_member(target: object, name: str) -> Any:
    adapter = _ADAPTERS.get((type(target), name))
    return partial(adapter, target) if adapter else getattr(target, name)


def list_option_sources(target: object, name: str) -> list[Callable[..., object]]:
    """Return the functions whose optional parameters are the options of `target`'s `name`."""
    if name == "export":
        from hackdsl.convert import export

        return [export]
    functions = [get_member(target, name), getattr(target, name)]
    # `tune` passes its other options on to `odds`.
    return [*functions, Ruleset.odds] if name == "tune" else functions
