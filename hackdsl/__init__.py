"""Tabletop minigames as YAML: play them, check them and solve them exactly.

Each name is imported on first use, because start-up time counts.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hackdsl.analysis.report.document import Analysis
    from hackdsl.analysis.strategy.results import Strategy, StrategyRule
    from hackdsl.analysis.tuning.conclusion import Tuning
    from hackdsl.api.dice import Expression, Roll, odds, roll, rolls
    from hackdsl.api.rulesets import (
        Game,
        Ruleset,
        catalogue,
        load,
        loads,
        open_game,
        read_settings,
        restore,
        shipped,
    )
    from hackdsl.api.validation import validate, validate_text
    from hackdsl.diagnostics import (
        BudgetError,
        Diagnostic,
        HackdslError,
        InputError,
        LimitError,
        MoveError,
        PlayError,
        RulesetError,
        SaveError,
    )
    from hackdsl.engine.dice_source import DieRequest
    from hackdsl.engine.json_types import (
        ArgView,
        GameEvent,
        MoveView,
        RollRequestView,
        TrackerEntry,
        VarView,
        View,
    )
    from hackdsl.solver.results import Hint, Interrupted, Odds, Spread, Tally

__all__ = [
    "Analysis",
    "ArgView",
    "BudgetError",
    "Diagnostic",
    "DieRequest",
    "Expression",
    "Game",
    "GameEvent",
    "HackdslError",
    "Hint",
    "InputError",
    "Interrupted",
    "LimitError",
    "MoveError",
    "MoveView",
    "Odds",
    "PlayError",
    "Roll",
    "RollRequestView",
    "Ruleset",
    "RulesetError",
    "SaveError",
    "Spread",
    "Strategy",
    "StrategyRule",
    "Tally",
    "TrackerEntry",
    "Tuning",
    "VarView",
    "View",
    "catalogue",
    "load",
    "loads",
    "odds",
    "open_game",
    "read_settings",
    "restore",
    "roll",
    "rolls",
    "shipped",
    "validate",
    "validate_text",
]  # fmt: skip

# Ordered by import cost. A name resolves to the first module that defines it.
_MODULES = (
    "diagnostics", "engine.json_types", "api.dice", "engine.dice_source", "solver.results",
    "api.rulesets", "api.validation", "analysis.tuning.conclusion", "analysis.strategy.results",
    "analysis.report.document",
)  # fmt: skip

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'hackdsl' has no attribute {name!r}")
        modules = (import_module(f"hackdsl.{module}") for module in _MODULES)
        value = globals()[name] = next(
            vars(module)[name] for module in modules if name in vars(module)
        )
        return value
