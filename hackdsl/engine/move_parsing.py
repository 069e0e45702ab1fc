"""Parse move text typed by a player."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from hackdsl import limits
from hackdsl.diagnostics import (
    MoveError,
    Source,
    Span,
    format_list,
    quote_text,
    replace_control_characters,
    suggest_spelling,
)
from hackdsl.engine.formulas import evaluate_formula
from hackdsl.ir.domains import normalise_name, strip_accents
from hackdsl.runtime.host import Frame
from hackdsl.runtime.move_generator import (
    CompiledMove,
    FormulaPlaceholder,
    LegalMove,
    MoveGenerator,
    SelectionPlaceholder,
)
from hackdsl.syntax.scalars import parse_number
from hackdsl.values import Value, format_move, format_value

_TOKEN_PATTERN = re.compile(r"[^\s,]+")


class ParsedMove(NamedTuple):
    entry: CompiledMove
    args: tuple[Value, ...]  # A formula argument is stored as its value.
    text: str  # The canonical move text.
    free_text: str | None = None  # Its argument is stored as `FREE_TEXT_PLACEHOLDER`.


def normalise_free_text(text: str) -> str:
    """Return a user's `text` as one printable line. Raise LimitError if it is too long."""
    limits.MOVE_LENGTH.check(len(text))
    return replace_control_characters(" ".join(text.split()))


def format_legal_move(move: LegalMove) -> str:
    return format_move(move.compiled_move.name, move.args)


def group_args_by_entry(moves: Sequence[LegalMove]) -> dict[CompiledMove, list[tuple[Value, ...]]]:
    """Map each compiled move to its argument combinations in `moves`."""
    grouped: dict[CompiledMove, list[tuple[Value, ...]]] = {}
    for entry, args in moves:
        grouped.setdefault(entry, []).append(args)
    return grouped


def parse_move(
    text: str, offered: Sequence[LegalMove], legal: Sequence[LegalMove], frame: Frame
) -> ParsedMove:
    """Match `text` by name, then by args alone, then by unique prefix. Raises MoveError."""
    if len(text) > limits.MOVE_LENGTH.maximum:
        raise MoveError("limit", limits.MOVE_LENGTH.make_error().message)
    source = Source("<move>", text.strip())
    tokens = [Span(source, *match.span()) for match in _TOKEN_PATTERN.finditer(source.text)]
    args_by_entry = group_args_by_entry(offered)
    names = list(dict.fromkeys(option.compiled_move.name for option in legal))
    if not tokens:
        raise MoveError("bad-move", "no move was given", hint=f"choose {format_list(names)}")
    first_token = normalise_name(tokens[0].text)
    for matches_name in (
        lambda name: name == tokens[0].text,
        lambda name: normalise_name(name) == first_token,
    ):
        for entry, combinations in args_by_entry.items():
            if matches_name(entry.name):
                return _parse_args(
                    entry, combinations, tokens[1:], source, frame, allow_prefix=True
                )
    prefix_matches = [
        entry
        for entry in args_by_entry
        if entry.name in names and normalise_name(entry.name).startswith(first_token)
    ]
    entries_with_args = [
        entry for entry in args_by_entry if len(entry.slot_indexes) > entry.has_free_text
    ]
    errors: dict[CompiledMove, MoveError] = {}
    for allow_prefix in (False, True):
        attempts = [(entry, tokens) for entry in entries_with_args]
        attempts += [(entry, tokens[1:]) for entry in prefix_matches if allow_prefix]
        matches = {}
        for entry, remaining_tokens in attempts:
            try:
                parsed_move = _parse_args(
                    entry, args_by_entry[entry], remaining_tokens, source, frame, allow_prefix
                )
                matches[parsed_move.text] = parsed_move
            except MoveError as error:
                errors[entry] = error
        if len(matches) == 1:
            return matches.popitem()[1]
        if matches:
            message = (
                f"{quote_text(source.text)} could mean {format_list(map(quote_text, matches))}"
            )
            raise MoveError("bad-move", message, source.get_full_span(), "type more of it")
    candidates = prefix_matches or (entries_with_args if not first_token[0].isalpha() else [])
    if not candidates and len(args_by_entry) == 1 and not suggest_spelling(tokens[0].text, names):
        candidates = entries_with_args
    if len(candidates) == 1:
        raise errors[candidates[0]]
    options = [arg for option in legal for arg in option.args[:1] if isinstance(arg, str)]
    hint = suggest_spelling(tokens[0].text, names + options) or f"choose {format_list(names)}"
    raise MoveError(
        "bad-move", f"{quote_text(tokens[0].text)} is not a legal move now", tokens[0], hint
    )


def _parse_args(
    entry: CompiledMove,
    combinations: list[tuple[Value, ...]],
    tokens: list[Span],
    source: Source,
    frame: Frame,
    allow_prefix: bool,
) -> ParsedMove:
    args: list[Value] = []
    for param_index, param in enumerate(entry.move.params):
        options = list(dict.fromkeys(combination[param_index] for combination in combinations))
        name, default = quote_text(param.slot.name), entry.defaults[param_index]
        entry.bind_args(frame, args)
        if tokens and isinstance(options[0], FormulaPlaceholder):
            formula = source.text[tokens[0].start :]
            value = _parse_formula_arg(formula, tokens[0].start, source, options[0])
            return _check_formula_guard(
                entry, (*args, value), f"{format_move(entry.name, args)} {formula}", frame
            )
        if param.prompt is not None:
            text = normalise_free_text(source.text[tokens[0].start :]) if tokens else ""
            if not text:
                message = f"{quote_text(entry.name)} needs its {name}"
                raise MoveError("bad-move", message, source.get_full_span(), param.prompt)
            return ParsedMove(
                entry, (*args, options[0]), format_move(entry.name, [*args, text]), text
            )
        if entry.some_of[param_index] and (tokens or not default):
            value, tokens = _parse_selection(entry, param_index, tokens, frame, allow_prefix)
            if isinstance(options[0], SelectionPlaceholder):
                entry.bind_args(frame, (*args, value))
            if value not in options and not (
                isinstance(options[0], SelectionPlaceholder)
                and (entry.when is None or entry.when(frame))
            ):
                raise MoveError(
                    "refused",
                    f"the rules do not allow {quote_text(format_move(entry.name, [*args, value]))}",
                )
        elif tokens:
            value, tokens = _parse_option(options, tokens, name, allow_prefix)
        elif default and (
            default(frame) in options or isinstance(options[0], SelectionPlaceholder)
        ):
            value = default(frame)
        else:
            hint = f"add {_describe_options(options)}"
            raise MoveError(
                "bad-move",
                f"{quote_text(entry.name)} needs its {name}",
                source.get_full_span(),
                hint,
            )
        args.append(value)
        combinations = [
            combination for combination in combinations if combination[param_index] == value
        ]
    if tokens:
        message = f"{quote_text(format_move(entry.name, args))} takes nothing more"
        raise MoveError("bad-move", message, tokens[0], f"leave out {quote_text(tokens[0].text)}")
    return ParsedMove(entry, tuple(args), format_move(entry.name, args))


def _parse_formula_arg(
    text: str, offset: int, source: Source, numbers: FormulaPlaceholder
) -> Value:
    try:
        return evaluate_formula(text, numbers)
    except MoveError as error:
        span = error.diagnostics[0].span
        shifted_span = span and Span(source, span.start + offset, span.end + offset)
        raise MoveError(error.code, error.message, shifted_span, error.hint) from None


def _check_formula_guard(
    entry: CompiledMove, args: tuple[Value, ...], text: str, frame: Frame
) -> ParsedMove:
    entry.bind_args(frame, args)
    if entry.is_formula_rejected(frame):
        raise MoveError("refused", f"the rules do not allow a result of {format_value(args[-1])}")
    return ParsedMove(entry, args, text)


def _parse_option(
    options: list[Value], tokens: list[Span], name: str, allow_prefix: bool
) -> tuple[Value, list[Span]]:
    """Return the option matched by the leading `tokens`, and the remaining tokens."""
    number = parse_number(tokens[0].text)
    if number is not None and number in options and not isinstance(options[0], bool):
        return options[options.index(number)], tokens[1:]
    labels = [(_TOKEN_PATTERN.findall(format_value(option)), option) for option in options]
    labels.sort(key=lambda label: -len(label[0]))
    token_texts = [token.text for token in tokens]
    for normalise in (str, normalise_name, strip_accents):
        for label, option in labels:
            if list(map(normalise, label)) == list(map(normalise, token_texts[: len(label)])):
                return option, tokens[len(label) :]
    prefix = strip_accents(token_texts[0])
    prefix_matches = [
        option
        for option in options
        if isinstance(option, str) and strip_accents(option).startswith(prefix)
    ]
    if allow_prefix and len(prefix_matches) == 1:
        return prefix_matches[0], tokens[1:]
    suggestion = suggest_spelling(
        token_texts[0], [option for option in options if isinstance(option, str)]
    )
    hint = f"give {_describe_options(prefix_matches or options)}"
    message = f"{name} cannot be {quote_text(token_texts[0])}"
    raise MoveError("bad-move", message, tokens[0], hint if prefix_matches else suggestion or hint)


def _parse_selection(
    entry: CompiledMove, param_index: int, tokens: list[Span], frame: Frame, allow_prefix: bool
) -> tuple[Value, list[Span]]:
    """Return the items matched by the leading `tokens`, in list order, and the remaining tokens."""
    items, sizes = entry.get_selection_domain(frame, param_index)
    name, available_counts, selected_counts = (
        quote_text(entry.move.params[param_index].slot.name),
        Counter[Value](items),
        Counter[Value](),
    )
    keyword = normalise_name(tokens[0].text) if tokens else None
    if keyword in ("none", "nothing", "all") and keyword not in map(
        normalise_name, map(format_value, items)
    ):
        selected_counts, tokens = (
            available_counts if keyword == "all" else selected_counts,
            tokens[1:],
        )
    else:
        while tokens and items:
            item, remaining_tokens = _parse_option(
                list(available_counts), tokens, name, allow_prefix
            )
            selected_counts[item] += 1
            if selected_counts[item] > available_counts[item]:
                message = f"there is no other {quote_text(format_value(item))} to take"
                raise MoveError(
                    "bad-move",
                    message,
                    tokens[0],
                    f"choose from {format_list(map(format_value, items), 'and')}",
                )
            last_token, tokens = tokens[len(tokens) - len(remaining_tokens) - 1], remaining_tokens
            # If another arg follows, only a comma continues the list.
            if (
                tokens
                and param_index + 1 < len(entry.slot_indexes)
                and "," not in last_token.source.text[last_token.end : tokens[0].start]
            ):
                break
    if selected_counts.total() not in sizes:
        allowed = (
            f"{min(sizes)} to {max(sizes)}"
            if is_integer_range(sizes)
            else format_list(map(format_value, sizes))
        )
        hint = f"choose from {format_list(map(format_value, items), 'and')}, with commas between"
        raise MoveError(
            "bad-move", f"{name} takes {allowed} of these, not {selected_counts.total()}", hint=hint
        )
    return tuple(item for item in available_counts for _ in range(selected_counts[item])), tokens


def _describe_options(options: list[Value]) -> str:
    if isinstance(options[0], FormulaPlaceholder):
        return f"a calculation from {format_list(map(format_value, options[0]), 'and')}"
    if is_integer_range(options):
        return f"a whole number from {options[0]} to {options[-1]}"
    return format_list(map(format_value, options))


def is_integer_range(options: Sequence[Value]) -> bool:
    """Return whether `options` is three or more consecutive integers."""
    if len(options) < 3 or any(type(option) is not int for option in options):
        return False
    return list(options) == list(range(options[0], options[0] + len(options)))


def resolve_move(
    text: str, move_generator: MoveGenerator, legal: Sequence[LegalMove], frame: Frame
) -> tuple[ParsedMove, str]:
    """Return the move that `text` names, and the text from which a log can replay it."""
    offered = (
        move_generator.get_offered_moves(frame, is_abbreviated=True)
        if move_generator.can_refuse
        else legal
    )
    parsed_move = parse_move(text, offered, legal, frame)
    # The canonical text of a multi-word move may parse as a different move.
    is_unambiguous = text == parsed_move.text or _is_round_trip_safe(parsed_move, offered, frame)
    return parsed_move, parsed_move.text if is_unambiguous else text


def _is_round_trip_safe(
    parsed_move: ParsedMove, offered: Sequence[LegalMove], frame: Frame
) -> bool:
    with suppress(MoveError):
        return parse_move(parsed_move.text, offered, offered, frame) == parsed_move
    return False
