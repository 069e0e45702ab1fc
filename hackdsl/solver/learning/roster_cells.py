"""The numbers in a ruleset's tables that describe a row, whatever the position."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import NamedTuple

from hackdsl.diagnostics import HackdslError
from hackdsl.ir.evaluation_errors import EVALUATION_ERRORS
from hackdsl.ir.terms import Const, MakeRecord, Term
from hackdsl.runtime.closures import Compiler
from hackdsl.runtime.sampling import SamplingHost
from hackdsl.runtime.setup import Setup
from hackdsl.values import Pool

_MAX_CELLS, _MAX_GROUPS, _SAMPLE_COUNT, _MAX_CELL = 8_000, 8, 16, 2**24


class RosterCells(NamedTuple):
    # By column name and then row name: the mean of the cell, times `_SAMPLE_COUNT`. Tables that
    # share a column's name share its entry.
    columns: dict[str, dict[str, int]]
    row_groups: list[tuple[str, ...]]  # The row names of each table.


def read_roster_cells(setup: Setup) -> RosterCells:
    cells = RosterCells({}, [])
    compiler, rng, cell_count = Compiler(), Random(), 0
    frame = setup.make_frame(SamplingHost(rng.random))

    def sum_samples(term: Term) -> int:
        code, sample_count = compiler.compile_term(term), _SAMPLE_COUNT
        repeats = 1 if term.uses.rolls_dice else sample_count
        if term.uses.rolls_dice:
            rng.seed(0)  # Equal dice must get equal means.
        frame[0].work = 0
        samples = [code(frame) for _ in range(sample_count // repeats)]
        total = repeats * sum(sum(value) if isinstance(value, Pool) else value for value in samples)
        return int(max(-_MAX_CELL, min(total, _MAX_CELL)))

    for table in setup.plan.tables.values():
        if len(table.row_index_by_name) > 1 and len(cells.row_groups) < _MAX_GROUPS:
            cells.row_groups.append(tuple(table.row_index_by_name))
        for row, index in table.row_index_by_name.items() if table.terms else ():
            for column, term in _split_row(table.name, table.terms[index]):
                is_public = not table.secret_slot and all(
                    slot.kind == "input" and slot.audience is None for slot in term.uses.reads
                )
                is_number = term.type.kind in ("number", "truth", "pool")
                if is_public and is_number and (cell_count := cell_count + 1) <= _MAX_CELLS:
                    with suppress(HackdslError, *EVALUATION_ERRORS):
                        cells.columns.setdefault(column, {})[row] = sum_samples(term)
    return cells


def _split_row(table_name: str, term: Term) -> Iterator[tuple[str, Term]]:
    if isinstance(term, MakeRecord):
        yield from zip(term.names, term.args, strict=True)
    elif isinstance(term, Const) and term.type.kind == "record" and term.value:
        for (name, field_type), value in zip(term.type.components, term.value[1:], strict=True):
            yield name, Const(value, term.span, field_type)
    else:
        yield table_name, term
