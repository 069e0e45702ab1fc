"""Structure-aware mutators, whose output usually still parses."""

import json
import re

NUMBERS = ["0", "1", "-1", "2", "3", "7", "1/2", "0.5", "100", "9999", "99999", "10000000000"]
NUMBERS += ["9" * 30, "9" * 999, "9" * 5000, "½", "²", "٣", "00", "1e9"]
ATOMS = [*NUMBERS, "none", "true", "false", "[]", "{}", '""', "'a'", "[1, 2]", "[none]", "0..3"]
ATOMS += ["d6", "0d6", "3d4", "dF", "d%", "{a: 1}", "gm", "me", "3..1", "null", "[[]]"]
TEMPLATES = [
    f"@ {operator} @"
    for operator in ("+", "-", "*", "/", "%", "..", "==", "!=", "<", ">=", "in", "or")
]
TEMPLATES += [
    f"{function}(@)" for function in ("min", "max", "abs", "floor", "round", "sum", "len", "sort")
]
TEMPLATES += [
    f"{function}(@)" for function in ("count", "any", "all", "one_of", "roll", "reveal", "2d", "")
]
TEMPLATES += [
    f"3d6{modifier}(@)"
    for modifier in ("kh", "dl", "min", "max", "ro<", "rr>", "!>=", "!!>=", "!p==")
]
TEMPLATES += [
    "(@)d6",
    "(@)d(@)!",
    "@ if @ else @",
    "[@ for x in @]",
    "[x for x in @ if @]",
    "[@, @]",
]
TEMPLATES += [
    "{a: @}",
    "(@).a",
    "(@)[@]",
    "-@",
    "not @",
    "draw(@, @)",
    "clamp(@, @, @)",
    "max(@, @)",
]
TEMPLATES += ["count(@ > @)", "(@ if d2 == 1 else none)"]
SPECIAL_CHARACTERS = [
    *"\0\t\r\n\x1b\x85\u2028\ufeff😀İ{}[]()<>|*&!#%@`'\"\\,;:-_. ",
    "\\ud800",
    "[[/r 1d6]]",
]
JSON_VALUES = [
    None,
    True,
    False,
    0,
    -1,
    1.5,
    1e308,
    10**30,
    float("nan"),
    float("inf"),
    "",
    "\ud800",
]
JSON_VALUES += [[], {}, [[]], [None], [{}], [1, 2], [2, 1], {"a": 1}, *NUMBERS]
_TOKEN = re.compile(r"\w+|[^\w\s]+")
_PAIR = re.compile(r"( *)([^:#]+):(.*)")


def generate_expression(random, words, depth=2):
    if depth == 0 or random.random() < 0.3:
        return random.choice(words if words and random.random() < 0.6 else ATOMS)
    return re.sub(
        "@", lambda _: generate_expression(random, words, depth - 1), random.choice(TEMPLATES)
    )


def mutate_token(random, text, donor_text):
    """Replace one word, number or operator in `text`."""
    matches = list(_TOKEN.finditer(text))
    if not matches:
        return donor_text
    token = random.choice(matches)
    similar_tokens = [
        candidate
        for candidate in _TOKEN.findall(text + " " + donor_text)
        if candidate.isalnum() == token[0].isalnum()
    ]
    replacement = random.choice(
        [
            random.choice(similar_tokens),
            random.choice(similar_tokens),
            random.choice(NUMBERS),
            generate_expression(random, [token[0]]),
            token[0] + random.choice(SPECIAL_CHARACTERS),
            token[0] * random.choice([0, 2, 200]),
        ]
    )
    return text[: token.start()] + replacement + text[token.end() :]


def mutate_formula(random, text, donor_text):
    """Replace one digit with a calculation, or mutate a token."""
    template = random.choice(["(@)", "(@-@)", "@/@", "@*@", "@+@", "-@", None, None])
    if template is None:
        return mutate_token(random, text, donor_text)
    pieces = re.split(r"(\d)", text + " " if re.search(r"\d", text) else "1")
    pieces[random.randrange(1, len(pieces), 2)] = re.sub(
        "@", lambda _: str(random.randrange(10)), template
    )
    return "".join(pieces)


def mutate_lines(random, text, donor_text):
    """Mutate one line's value, or delete, duplicate or splice in an indented block."""
    lines = text.split("\n")
    index, choice = random.randrange(len(lines)), random.random()
    pair = _PAIR.fullmatch(lines[index])
    if choice < 0.35 and pair and pair[3].strip():
        words = [f"({pair[3].strip()})"] * 8 + re.findall(r"(\w+):", text)[-30:]
        replacement = generate_expression(
            random, random.choice([words, words[:1]]), random.choice([1, 2])
        )
        lines[index] = (
            f"{pair[1]}{pair[2]}: "
            f"{json.dumps(f'{{{replacement}}}' if pair[2] == 'say' else replacement)}"
        )
    elif choice < 0.45:
        del lines[index : index + len(_get_block(lines, index))]
    elif choice < 0.7:
        source = random.choice([lines, donor_text.split("\n")])
        same_indent_indices = [
            n for n, line in enumerate(source) if _get_indent(line) == _get_indent(lines[index])
        ]
        lines[index:index] = (
            _get_block(source, random.choice(same_indent_indices)) if same_indent_indices else []
        )
    else:
        lines[index] = mutate_token(random, lines[index], text)
    return "\n".join(lines)


def _get_indent(line):
    return len(line) - len(line.lstrip(" "))


def _get_block(source, index):
    ends = (
        n
        for n in range(index + 1, len(source))
        if _get_indent(source[n]) <= _get_indent(source[index])
    )
    return source[index : next(ends, len(source))]


def mutate_json(random, text, donor_text):
    """Mutate one entry of a JSON document. Other text is mutated by line."""
    try:
        root, donor_entries = [json.loads(text)], list(_iter_entries([json.loads(donor_text)]))
    except (ValueError, RecursionError):
        return mutate_lines(random, text, donor_text)
    parent, key = random.choice(list(_iter_entries(root)))
    donor, name = random.choice(donor_entries)
    choice = random.random()
    if choice < 0.35 and isinstance(parent[key], str):
        parent[key] = mutate_lines(random, parent[key], str(donor[name]))
    elif choice < 0.45 and parent is not root:
        del parent[key]
    elif choice < 0.6 and isinstance(parent, list):
        parent.insert(key, donor[name])
    elif choice < 0.6:
        parent[str(name)] = donor[name]
    else:
        parent[key] = random.choice([donor[name], *random.sample(JSON_VALUES, 3)])
    return json.dumps(root[0])


def _iter_entries(parent):
    for key in list(parent) if isinstance(parent, dict) else range(len(parent)):
        yield parent, key
        if isinstance(parent[key], dict | list):
            yield from _iter_entries(parent[key])
