"""Render a handout's tables, dice and odds as Markdown."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from hackdsl.convert.exporting.markup import (
    escape_inline,
    format_bold,
    format_code,
    format_heading,
    format_link,
    format_table,
)
from hackdsl.convert.exporting.outline import SceneOutline
from hackdsl.convert.exporting.scene import (
    Scene,
    format_caption,
    get_cells,
    get_rolled_table,
    get_source_text,
    get_template_parts,
)
from hackdsl.convert.row_odds import compute_roll_odds
from hackdsl.engine.events import format_face
from hackdsl.model.definitions import NamedDie, Row, Table
from hackdsl.solver.results import TRIVIAL_BOUNDS, Odds
from hackdsl.syntax import tree
from hackdsl.syntax.ranges import format_ranges
from hackdsl.util.decimals import format_mean, format_mean_interval
from hackdsl.util.percentages import format_percent, format_percent_interval
from hackdsl.values import format_value

_PLAY_DESCRIPTIONS = {
    "best": "the best play",
    "found": "the best play that was found",
    "random": "random play",
}


def render_table(
    scene: Scene, outline: SceneOutline, name: str, columns: Sequence[str]
) -> Iterator[str]:
    table = scene.rules.tables[name]
    yield format_heading(3, scene.titles[name])
    header = [
        "Number" if table.rows[0].ranges else "Name",
        *map(format_caption, columns or ["result"]),
    ]
    rows = [
        [
            escape_inline(format_ranges(row.ranges) or row.key.text.replace("_", " ")),
            *_format_row_cells(scene, outline, row, columns),
        ]
        for row in table.rows
    ]
    is_self_contained = bool(table.roll and compute_roll_odds(get_source_text(table.roll)))
    if table.roll and is_self_contained:
        header[0] = get_source_text(table.roll)
    elif table.roll:
        header[0] = "Roll"
        yield f"Roll {_format_placeholder(scene, table.roll)}."
    if probabilities := scene.compute_row_probabilities(table):
        header.append("Chance" if is_self_contained else "Chance at first")
        rows = [
            [*row, escape_inline(format_percent(probability, 1))]
            for row, probability in zip(rows, probabilities, strict=True)
        ]
    yield format_table(header, rows)


def is_condition_column(table: Table, column: str) -> bool:
    kind = table.gives if isinstance(table.gives, str) else table.gives.get(column)
    cells = (cell for row in table.rows for cell in get_cells(row.cell, [column]))
    return kind == "truth" and not all(isinstance(cell, tree.Literal) for cell in cells)


def _format_row_cells(
    scene: Scene, outline: SceneOutline, row: Row, columns: Sequence[str]
) -> list[str]:
    if row.step and row.step.span not in outline.steps:
        return ["The GM tells you."]
    if row.step and (text := row.step.explain or row.step.title):
        return [escape_inline(text)]
    return [format_cell(scene, cell) for cell in get_cells(row.cell, columns)]


def format_cell(scene: Scene, cell: tree.Expr) -> str:
    if not isinstance(cell, tree.Template) and not get_rolled_table(cell, scene.rules):
        if not isinstance(cell, tree.Literal):
            return escape_inline(get_source_text(cell).replace("_", " "))
        return escape_inline(
            ("No", "Yes")[cell.value] if type(cell.value) is bool else format_value(cell.value)
        )
    text = ""
    for part in get_template_parts(cell):
        formatted = (
            escape_inline(part) if isinstance(part, str) else _format_placeholder(scene, part)
        )
        # Adjacent code spans would be parsed as one.
        text += "<wbr>" * (text.endswith("`") and formatted.startswith("`")) + formatted
    return text


def _format_placeholder(scene: Scene, expr: tree.Expr) -> str:
    """Return the Markdown for an expression embedded in a row's text."""
    if name := get_rolled_table(expr, scene.rules):
        return format_link(f"[{scene.titles[name]}]", scene.titles[name])
    has_roll = any(isinstance(node, tree.Roll) for node in tree.walk(expr))
    is_dice = has_roll and not any(isinstance(node, tree.Name) for node in tree.walk(expr))
    return format_code("roll " * is_dice + get_source_text(expr).replace("_", " "))


def format_die(name: str, named_die: NamedDie) -> str:
    faces = named_die.die.faces
    if isinstance(faces, range):
        return f"{format_bold(format_caption(name))}: {faces[0]} to {faces[-1]}"
    labels = [format_face(face) for face in faces]
    if not all(isinstance(label, str) for label in labels):
        return f"{format_bold(format_caption(name))}: {escape_inline(', '.join(map(str, labels)))}"
    # Number the faces, so that a numbered die can substitute for this one.
    runs = []
    for label, run in groupby(enumerate(labels, 1), lambda pair: pair[1]):
        first, *remaining_numbers = (str(number) for number, _ in run)
        runs.append(f"{'-'.join([first, *remaining_numbers[-1:]])}: {label}")
    return (
        f"{format_bold(format_caption(name))}, or a d{len(labels)}. "
        f"{escape_inline('; '.join(runs))}"
    )


def format_probability(odds: Odds, name: str) -> str:
    """Format the probability of `name`: exactly, as a confidence interval if sampled,
    or as bounds."""
    if odds.qualifiers.get("win") == "unknown":
        return "unknown"
    if odds.exact:
        return escape_inline(format_percent(odds.get_values()[name], 1))
    return escape_inline(
        format_percent_interval(
            *(odds.intervals.get(name) or odds.bounds.get(name, TRIVIAL_BOUNDS)), 1
        )
    )


def format_odds_summary(odds: Odds, winner: str) -> str:
    if odds.qualifiers.get("win") == "unknown":
        return "With these settings the odds are unknown, as no way to win was found."
    prefixes = {
        name: f"{qualifier} " for name, qualifier in odds.qualifiers.items() if odds.intervals
    }
    win_text = f"{prefixes.get('win', '')}**{format_probability(odds, 'win')}**"
    clauses = [f"{winner} {win_text} of the time"] * bool(odds.goal)
    score_bounds = odds.intervals.get("score") or odds.bounds.get("score")
    if score_bounds:
        score_text = format_mean_interval(*score_bounds, 2)
        clauses.append(f"the mean score is {prefixes.get('score', '')}**{score_text}**")
    elif odds.score is not None and (odds.exact or odds.has_converged):
        qualifier = "" if odds.exact else "about "
        clauses.append(f"the mean score is {qualifier}**{format_mean(odds.score, 2)}**")
    policy_text = _PLAY_DESCRIPTIONS[odds.play]
    text = (
        f"With these settings and {policy_text}, {' and '.join(clauses) or 'the odds are these'}."
    )
    if not odds.intervals:
        return (
            text
            if odds.exact or odds.play != "best"
            else f"{text} The true figures lie within these ranges."
        )
    lower_bound, upper_bound = odds.bounds.get("win", TRIVIAL_BOUNDS)
    optimal_play_text = (
        f" Perfect play wins {escape_inline(format_percent_interval(lower_bound, upper_bound, 1))}."
        * bool(odds.goal)
    )
    return f"{text} Each range is a 95% interval.{optimal_play_text}"
