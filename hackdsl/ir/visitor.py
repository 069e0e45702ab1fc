"""The visitor base classes for terms and terminators."""

from collections.abc import Callable
from typing import Generic, ParamSpec, TypeVar

from hackdsl.ir.plan import Branch, Choice, DeadEnd, Finish, Jump, Refuse, Switch, Terminator
from hackdsl.ir.terms import Term

Context = ParamSpec("Context")
Result = TypeVar("Result")


class Visitor(Generic[Context, Result]):
    """`visit` dispatches to `visit_<class>`, such as `visit_const`, or else to `generic_visit`."""

    def visit(self, term: Term, *args: Context.args, **kwargs: Context.kwargs) -> Result:
        method: Callable[..., Result] = getattr(self, term.visit_method, None) or self.generic_visit
        return method(term, *args)

    def generic_visit(self, term: Term, *args: Context.args, **kwargs: Context.kwargs) -> Result:
        raise NotImplementedError(type(term))


_TERMINATOR_METHODS = {
    Jump: "visit_jump",
    Branch: "visit_branch",
    Switch: "visit_switch",
    Choice: "visit_choice",
    Refuse: "visit_refuse",
    Finish: "visit_finish",
    DeadEnd: "visit_dead_end",
}


class TerminatorVisitor(Generic[Context, Result]):
    """`visit_terminator` dispatches to `visit_<class>`, or else to `visit_other_terminator`."""

    def visit_terminator(
        self, terminator: Terminator, *args: Context.args, **kwargs: Context.kwargs
    ) -> Result:
        method: Callable[..., Result] = (
            getattr(self, _TERMINATOR_METHODS[type(terminator)], None)
            or self.visit_other_terminator
        )
        return method(terminator, *args)

    def visit_other_terminator(
        self, terminator: Terminator, *args: Context.args, **kwargs: Context.kwargs
    ) -> Result:
        raise NotImplementedError(type(terminator))
