"""Fast execution for sampling: dice come directly from a random source, and nothing is recorded."""

from collections.abc import Callable, Sequence
from math import floor

from hackdsl.dice.rolling import build_roller, build_total_roller
from hackdsl.dice.spec import Dice
from hackdsl.ir.plan import Statement
from hackdsl.ir.terms import Apply, Roll, Term
from hackdsl.runtime.closures import Compiler
from hackdsl.runtime.host import Code, Host
from hackdsl.runtime.machine import Machine
from hackdsl.runtime.program import Action
from hackdsl.values import Value

# A constant roll of at most this many dice is too cheap to charge for.
_MAX_UNCHARGED_DICE = 100


class SamplingHost(Host):
    def __init__(self, random: Callable[[], float]) -> None:
        super().__init__()
        self.random = random
        self._rollers: dict[Dice, Callable[[], Value]] = {}

    def roll(self, dice: Dice) -> Value:
        self.charge_work(dice.die_count // 4)
        roll_dice = self._rollers.get(dice)
        if roll_dice is None:
            roll_dice = self._rollers[dice] = build_roller(dice, self.random)
        return roll_dice()

    def pick(self, items: Sequence[Value]) -> int:
        return floor(self.random() * len(items))


class SamplingCompiler(Compiler):
    def __init__(self, random: Callable[[], float]) -> None:
        super().__init__()
        self._random = random

    def compile_term(self, term: Term) -> Code:
        roll = (
            term.args[0] if isinstance(term, Apply) and term.op.read_aspects == ("total",) else term
        )
        dice = roll.get_constant_dice() if isinstance(roll, Roll) else None
        if dice is None or dice.die_count > _MAX_UNCHARGED_DICE:
            return super().compile_term(term)
        roll_dice = (build_roller if roll is term else build_total_roller)(dice, self._random)
        return lambda frame: roll_dice()


class SamplingMachine(Machine):
    def wrap_roll(self, statement: Statement, store: Action) -> Action:
        return store
