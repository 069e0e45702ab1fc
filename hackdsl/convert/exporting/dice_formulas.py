"""Format self-contained dice expressions in hackdsl's notation or Foundry's."""

from collections.abc import Callable

from hackdsl.convert.exporting.scene import Scene
from hackdsl.dice.spec import format_numbered_die
from hackdsl.syntax import tree
from hackdsl.syntax.tree import strip_groups
from hackdsl.values import COMPARISONS

# `round` is excluded, because Foundry's rounds halves upwards and hackdsl's does not.
_COMMON_FUNCTIONS = ("floor", "ceil", "abs", "min", "max")
_FOUNDRY_MODIFIERS = {"ro": "r", "!": "x", "!!": "x"}


class _UnsupportedFormulaError(Exception):
    pass


class FormulaWriter:
    """Formats formulas, substituting each input's value and passing its name to `on_input`."""

    def __init__(self, scene: Scene, is_foundry: bool, on_input: Callable[[str], None]) -> None:
        self._scene = scene
        self._is_foundry = is_foundry
        self._on_input = on_input
        self._inputs: list[str] = []

    def format_formula(self, expr: tree.Expr) -> str | None:
        """Return `expr` as text, or None if the notation cannot express it or it needs
        the ruleset."""
        self._inputs.clear()
        try:
            text = self._format_expr(expr)
        except _UnsupportedFormulaError:
            return None
        for name in self._inputs:
            self._on_input(name)
        return text

    def _format_expr(self, expr: tree.Expr) -> str:
        rules = self._scene.rules
        match expr:
            case tree.Group(_, inner):
                return f"({self._format_expr(inner)})"
            case tree.Unary(_, "-", operand):
                return f"-{self._format_expr(operand)}"
            case tree.Binary(_, "+" | "-" | "*" | "/" as operator, left, right):
                return f"{self._format_expr(left)} {operator} {self._format_expr(right)}"
            case tree.Roll():
                return self._format_roll(expr, is_summed=True)
            case tree.Call(_, tree.Name(_, name), args):
                if name in rules.functions or name in rules.tables:
                    raise _UnsupportedFormulaError
                return self._format_call(name, args)
        number = self._require_integer(expr)
        return str(number) if number >= 0 else f"({number})"

    def _require_integer(self, expr: tree.Expr) -> int:
        value: object = None
        match strip_groups(expr):
            case tree.Literal(_, literal):
                value = literal
            case tree.Name(_, name) if name in self._scene.inputs:
                value = self._scene.inputs[name]
                self._inputs.append(name)
        if type(value) is not int:
            raise _UnsupportedFormulaError
        return value

    def _require_at_least(self, expr: tree.Expr, minimum: int = 0) -> int:
        if (number := self._require_integer(expr)) < minimum:
            raise _UnsupportedFormulaError
        return number

    def _format_call(self, name: str, args: tuple[tree.Expr, ...]) -> str:
        match name, args:
            case "count", (tree.Binary(_, test, tree.Roll() as roll, right),) if (
                test in COMPARISONS
            ):
                dice, target = (
                    self._format_roll(roll, is_summed=False),
                    self._require_at_least(right),
                )
                if not self._is_foundry:
                    return f"count({dice} {test} {target})"
                return f"{dice}cs{_format_foundry_comparison(test)}{target}"
            case "min" | "max", (tree.Roll() as roll,):
                return self._format_roll(roll, is_summed=False) + (
                    "kl1" if name == "min" else "kh1"
                )
        if name not in _COMMON_FUNCTIONS or (name in ("min", "max") and len(args) < 2):
            raise _UnsupportedFormulaError
        return f"{name}({', '.join(map(self._format_expr, args))})"

    def _format_roll(self, roll: tree.Roll, is_summed: bool) -> str:
        if isinstance(roll.sides, tree.Expr):
            sides = str(self._require_at_least(roll.sides, 1))
            sides = sides if self._is_foundry else format_numbered_die(sides)[1:]
        elif roll.sides == "%":
            sides = "100"
        elif roll.sides == "F" and not roll.modifiers:
            sides = "F"
        else:
            raise _UnsupportedFormulaError
        number = strip_groups(roll.number)
        is_atomic = isinstance(number, tree.Literal | tree.Name)
        count = self._require_at_least(number) if is_atomic else f"({self._format_expr(number)})"
        text = f"{count}d{sides}"
        for modifier in roll.modifiers:
            text += self._format_modifier(
                modifier, sides, is_summed and modifier is roll.modifiers[-1]
            )
        return text

    def _format_modifier(self, modifier: tree.RollModifier, sides: str, is_last: bool) -> str:
        kind, amount, comparison, faces = modifier
        if faces:
            raise _UnsupportedFormulaError
        test = comparison if amount and kind[0] in "!r" else ""
        # Foundry reads a count of 0 as 1.
        number = self._require_at_least(amount, int(kind[0] in "kd")) if amount else ""
        if not self._is_foundry:
            return f"{kind}{test}{number}"
        # Foundry's later modifiers see the unclamped value, and treat an explosion as a separate
        # die.
        if kind == "!p" or (kind in ("!!", "min", "max") and not is_last):
            raise _UnsupportedFormulaError
        if kind[0] == "!" and not amount and not is_last:
            # Foundry would parse two adjacent modifier names as one token.
            test, number = "==", sides
        return f"{_FOUNDRY_MODIFIERS.get(kind, kind)}{_format_foundry_comparison(test)}{number}"


def _format_foundry_comparison(comparison: str) -> str:
    if comparison == "!=":
        raise _UnsupportedFormulaError
    return "=" if comparison == "==" else comparison
