"""Build syntax errors for expressions, with hints for common mistakes."""

import re

from hackdsl.diagnostics import RulesetError, quote_text
from hackdsl.syntax.tokens import END, RESERVED, Locate, Token

_CLOSING_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_VALUE_END_TOKENS = ("NAME", "NUMBER", "STRING", "DIE", "MODIFIER", "RPAR", "RSQB")

# Each pattern is matched at the rejected token, and may use lookbehind.
_HINTS = (
    (r"(?<=[-+*/])=|[-+*/]=", "write the whole new value, such as `tries - 1`"),
    (r"=>", "write `>=`"),
    (r"=<", "write `<=`"),
    (r"(?<=<)>", "write `!=`"),
    (r"=", "write `==` to compare"),
    (r"&", "write `and`"),
    (r"\|", "write `or`"),
    (r"(?<=\s)!(?![\w(])", "an exploding roll has no space before its `!`, as in `d6!`"),
    (r"!", "write `not`"),
    (r"[“”„‘’«»]", 'write straight quotes: `"`'),
    (r"[\"']", "close the text with the same quote that opens it"),
    (r"\^|(?<=\*)\*", "there are no powers: multiply instead"),
    (r"(?<=/)/", "write `floor(a / b)` to divide and round down"),
    (r"\?|then\b", "write `A if TEST else B`"),
    (r"(?<=\.\.)\.|…", "write a range with two dots: `1..6`"),
    (r"(?<=\S )to\b", "write a range with two dots: `1..6`"),
    (r"(?<=\S )is\b", "write `==` or `!=` to compare"),
    (r"[xX](?![^\W\d])", "write `*` to multiply"),
    (r"(?i:[kd][hl]|r[or])(?![^\W\d])", "a roll has no spaces in it, as in `4d6kh3`"),
    (r"[dD](?![^\W\d])", "write dice as `2d6`, `(n)d6`, `2d(n)` or `2d[name]`"),
    (r"#", "a comment cannot go inside an expression"),
    (r"[$@{]", "write a name by itself: braces are for `say` and other text"),
    (r",", "put a list in square brackets: `[a, b]`"),
)
# AnyDice syntax. Each pattern is searched for anywhere in the text.
_ANYDICE_HINTS = (
    (r"\[(h|l)(?:ighest|owest) (\d+) of (\d*d\d+)\]", r"write `\3k\1\2`"),
    (r"\[highest of ", "write `max(a, b)`"),
    (r"\[lowest of ", "write `min(a, b)`"),
    (r"\[explode (\d*d\d+)\]", r"write `\1!!`"),
    (r"\[count \{([\d, ]{1,40})\} in (\d*d\d+)\]", r"write `count(\2 in [\1])`"),
    (r"\[count (\d+) in (\d*d\d+)\]", r"write `count(\2 == \1)`"),
    (r"\b(\d{1,3})@(\d*d\d+)", r"write `sort(\2)[-\1]`"),
    (r"(?<!\w)d\{([-\d, ]{1,60})\}", r"write `one_of([\1])`"),
    (r"\dd\{", "list the faces under `dice`, and roll them as `2d[name]`"),
    (r"^output [\dd\[(]| named \"", "write only the dice, without `output` or `named`"),
)


def make_syntax_error(
    text: str, token: Token, previous_tokens: list[Token], locate: Locate
) -> RulesetError:
    """Return the error for a `token` that cannot follow `previous_tokens`."""
    if token.type == END:
        return _make_unexpected_end_error(previous_tokens, locate)
    message = f"{quote_text(token.text)} cannot come here"
    if not token.text.isprintable():
        message = f"there is an invisible character here (U+{ord(token.text[0]):04X})"
    hint = _find_hint(text, token, previous_tokens)
    return RulesetError("syntax", message, locate(token.start, token.end), hint)


def _make_unexpected_end_error(previous_tokens: list[Token], locate: Locate) -> RulesetError:
    if not previous_tokens:
        return RulesetError("syntax", "the expression is empty")
    last_token = previous_tokens[-1]
    if open_bracket := _find_unclosed_bracket(previous_tokens):
        message = f"this `{open_bracket.text[-1]}` is never closed"
        hint = f"add `{_CLOSING_BRACKETS[open_bracket.text[-1]]}`"
        return RulesetError("syntax", message, locate(open_bracket.end - 1, open_bracket.end), hint)
    token_texts = [token.text for token in previous_tokens]
    needs_else = token_texts.count("if") > token_texts.count("else") + token_texts.count("for")
    return RulesetError(
        "syntax",
        f"the expression stops short after {quote_text(last_token.text)}",
        locate(last_token.start, last_token.end),
        "write `A if TEST else B`" if needs_else else None,
    )


def _find_unclosed_bracket(previous_tokens: list[Token]) -> Token | None:
    bracket_stack = []
    for token in previous_tokens:
        if token.text[-1] in _CLOSING_BRACKETS:
            bracket_stack.append(token)
        elif token.text in _CLOSING_BRACKETS.values():
            bracket_stack.pop()
    return bracket_stack[-1] if bracket_stack else None


def _find_hint(text: str, token: Token, previous_tokens: list[Token]) -> str | None:
    after_value = bool(previous_tokens) and previous_tokens[-1].type in _VALUE_END_TOKENS
    if (
        after_value
        and previous_tokens[-1].type == "MODIFIER"
        and previous_tokens[-1].text[-1] in "<>="
    ):
        return "write `d6!>=5` or `2d6ro<(n)` with no spaces; for a test, `d6! >= 5` or `d6 != 3`"
    for pattern, hint in _ANYDICE_HINTS:
        if match := re.search(pattern, text[:200]):
            return match.expand(hint)
    if token.text == "," and _find_unclosed_bracket(previous_tokens):
        return None
    for pattern, hint in _HINTS:
        if re.compile(pattern).match(text, token.start):
            return hint
    if token.text in _CLOSING_BRACKETS.values():
        open_bracket = _find_unclosed_bracket(previous_tokens)
        if open_bracket is None:
            return "nothing opens this bracket"
        closing_bracket = _CLOSING_BRACKETS[open_bracket.text[-1]]
        return (
            "something is missing before it"
            if closing_bracket == token.text
            else f"write `{closing_bracket}`"
        )
    if token.type == "COMPARE":
        if after_value:
            return "comparisons do not chain: write `a < b and b < c`"
        return "write both sides of the comparison, such as `total >= 7`"
    if token.text == "if":
        return "write `A if TEST else B`"
    if token.text == "for":
        return "write `[x for x in xs]`, in square brackets"
    if token.text in RESERVED:
        return f"`{token.text}` is a word of the language, and needs a value before it"
    if token.text.lower() in RESERVED:
        return f"write `{token.text.lower()}` in lower case"
    if after_value and token.type == previous_tokens[-1].type == "NAME":
        return """an operator is missing; or, for text, write quotes inside quotes: '"two words"'"""
    return "an operator such as `+` or `*` is missing before it" if after_value else None
