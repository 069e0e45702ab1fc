"""Find moves that optimal play never takes."""

from collections.abc import Iterator
from itertools import islice

from hackdsl.diagnostics import Diagnostic, HackdslError, quote_text
from hackdsl.ir.plan import Choice, Origin
from hackdsl.limits import Budget
from hackdsl.lint.context import AnalysedScene, LintContext
from hackdsl.lint.inputs import get_default_inputs, iter_single_input_changes
from hackdsl.runtime.setup import Setup
from hackdsl.solver.explore.graph import MAX, MIN
from hackdsl.solver.objective import Preferences, build_objective
from hackdsl.solver.problem import Problem

_MAX_SETTINGS = 40


class DominatedMovesCheck:
    """A move is dominated if, wherever it is legal, another has a higher win probability."""

    def __init__(self, context: LintContext, work: int) -> None:
        self._context = context
        self._suboptimal_moves: dict[Origin, None] = {}
        self._optimal_moves: set[Origin] = set()
        self.solved_counts: dict[str, int] = {}  # Settings solved, for each scene with choices.
        scenes = [scene for scene in context.playable_scenes if _collect_player_moves(scene)]
        for scene in scenes:
            self.solved_counts[scene.name] = self._solve_scene(scene, Budget(work // len(scenes)))

    def iter_notes(self) -> Iterator[Diagnostic]:
        for move in self._suboptimal_moves:
            if move not in self._optimal_moves and self._context.is_local(move.span):
                message = f"the {move.kind} {quote_text(move.name)} is never worth taking"
                hint = "at each setting that was solved, another move always has a better chance"
                yield Diagnostic("never-best", message, move.span, hint, "note")

    def _solve_scene(self, scene: AnalysedScene, budget: Budget) -> int:
        plan, solved_count = scene.plan, 0
        goal = tuple(name for name, outcome in plan.rules.outcomes.items() if outcome.win)
        defaults, moves = get_default_inputs(plan), _collect_player_moves(scene)
        for change in ({}, *islice(iter_single_input_changes(plan, defaults), _MAX_SETTINGS)):
            try:
                budget.charge_work(100 * len(plan.blocks))
                setup, objective = build_objective(
                    Setup(plan, defaults | change, {}), Preferences(goal)
                )
                solved_count += self._classify_moves(Problem(setup, objective, budget))
            except HackdslError:
                continue
            if solved_count and moves <= self._optimal_moves:
                break
        if not solved_count:
            self._optimal_moves |= moves
        return solved_count

    def _classify_moves(self, problem: Problem) -> bool:
        graph, play = problem.graph, problem.solver
        if problem.needs_equilibrium or not graph.explore([graph.get_root()]) or graph.is_truncated:
            return False
        # A formula search may add nodes, but they contain no new kind of choice.
        for node in [node for node, kind in enumerate(graph.kinds) if kind in (MAX, MIN)]:
            block_index = graph.restore_state(node)[1]
            best_targets = play.get_tied_targets(node, problem.objective.primary_index)
            problem.budget.charge_work(20)
            for move in graph.iter_moves(node):
                origin = _get_move_origin(problem, block_index, move.name)
                if move.target in best_targets:
                    self._optimal_moves.add(origin)
                else:
                    self._suboptimal_moves[origin] = None
        return True


def _get_move_origin(problem: Problem, block_index: int, name: str) -> Origin:
    moves = problem.setup.plan.blocks[block_index].moves
    return next(move.target.origin for move in moves if move.name == name and move.target.origin)


def _collect_player_moves(scene: AnalysedScene) -> set[Origin]:
    """Return the origins of the moves in reachable player choices with several moves."""
    return {
        move.target.origin
        for block in scene.facts.edges
        if isinstance(choice := block.terminator, Choice)
        if len(choice.moves) > 1 and not choice.is_for_gm
        for move in choice.moves
        if move.target.origin
    }
