"""The parts of a report, and their JSON forms."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, TypeAlias

from hackdsl.solver.results import format_decimal, format_fraction
from hackdsl.util.bounded_values import BoundedValue

ParameterKind: TypeAlias = Literal["input", "cell", "effect"]
Verdict: TypeAlias = Literal["never", "always", "sometimes", "indifferent"]
DIRECTIONS = "down", "up", "removed"
_TOLERANCE = 1e-9  # Bounded decimals may differ by less than this for equal values.


def get_proven_magnitude(difference: BoundedValue | None) -> float:
    """Return the least absolute value in the interval of `difference`, or else its own."""
    if difference is None:
        return 0
    low, high = difference.interval or (difference.number, difference.number)
    magnitude = float(max(low, -high))
    return magnitude if difference.is_exact or magnitude > _TOLERANCE else 0


def _values_to_json(values: Mapping[str, BoundedValue | None]) -> dict[str, Any]:
    known = {name: value for name, value in values.items() if value}
    fields: dict[str, Any] = dict.fromkeys(values) | {
        name: (format_fraction if value.is_exact else format_decimal)(value.number)
        for name, value in known.items()
    }
    fields["exact"] = bool(known) and all(value.is_exact for value in known.values())
    intervals = {
        name: list(map(format_decimal, value.interval))
        for name, value in known.items()
        if value.interval
    }
    return fields | ({"intervals": intervals} if intervals else {})


class GameLength(NamedTuple):
    """The number of moves that all the players make, in the games that end."""

    mean: BoundedValue
    median: int
    p90: int
    probabilities: Mapping[int, float]  # By number of moves, ascending.

    def to_json(self) -> dict[str, Any]:
        return _values_to_json({"mean": self.mean}) | {
            "median": self.median,
            "p90": self.p90,
            "probabilities": {str(count): value for count, value in self.probabilities.items()},
        }


def select_verdict(is_needed: bool, is_avoided: bool) -> Verdict:
    """Judge an action by whether good play needs it somewhere, and must avoid it somewhere."""
    if is_needed:
        return "sometimes" if is_avoided else "always"
    return "never" if is_avoided else "indifferent"


class ActionValue(NamedTuple):
    """One action of the first side. A field is None if it could not be measured."""

    mean_uses: BoundedValue | None
    loss_if_banned: BoundedValue | None  # It is made only where no other move is legal.
    loss_if_forced: BoundedValue | None  # It is made wherever it is legal.
    verdict: Verdict | None  # When it is worth making, given another legal move.

    def to_json(self) -> dict[str, Any]:
        fields = self._asdict()
        verdict = fields.pop("verdict")
        return _values_to_json(fields) | {"verdict": verdict}


class Sensitivity(NamedTuple):
    """The change in the objective when one input, roster cell or held effect changes."""

    name: str  # As `--set` takes it.
    kind: ParameterKind
    value: str
    values: Mapping[str, str]  # By each of `DIRECTIONS` that applies.
    changes: Mapping[str, BoundedValue]  # By each of those that was measured.

    @property
    def rank_key(self) -> tuple[float, float]:
        """A sampled change ranks by its proven magnitude, so that noise does not lead."""
        changes = self.changes.values()
        return (
            max(map(get_proven_magnitude, changes), default=0),
            max((abs(float(change.number)) for change in changes), default=-1),
        )

    def to_json(self) -> dict[str, Any]:
        directions = DIRECTIONS if self.kind == "effect" else DIRECTIONS[:2]
        fields = {"name": self.name, "kind": self.kind, "value": self.value}
        changes = {direction: self.changes.get(direction) for direction in directions}
        return fields | _values_to_json(changes) | {"values": dict(self.values)}
