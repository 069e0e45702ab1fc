"""Rolling: one roll at a time, and a million in one call."""

from math import sqrt

from tests.benchmarks.runner import HACKDSL
from tests.benchmarks.tables import ComparisonTable

NPM_ROLLER = "@dice-roller/rpg-dice-roller"

_EXPRESSIONS = (
    "1d20", "1d20+5", "3d6", "2d20kh1+7", "4d6kh3", "8d6", "(1d8+2d6+4)*2", "2d6ro<3", "4d6min2",
    "3d6!", "100d6",
)  # fmt: skip


def _to_d20_notation(text):
    return text.replace("min", "mi").replace("d6!", "d6e6")


def is_same_distribution(our_sample, peer_sample):
    """Return whether the means are within five standard errors, and the variances are close."""
    error = sqrt(sum(sample["variance"] / sample["count"] for sample in (our_sample, peer_sample)))
    is_same_variance = abs(our_sample["variance"] / peer_sample["variance"] - 1) < 20 / sqrt(
        our_sample["count"]
    )
    return abs(our_sample["mean"] - peer_sample["mean"]) < 5 * error and is_same_variance


def run_single_roll_benchmark(runner):
    roll_count = 2_000 if runner.quick else 10_000
    method = (
        f"Time for one roll from text, over {roll_count:,} rolls after a tenth as many to warm up."
        " The totals must agree in mean and variance."
    )
    texts = filter(runner.is_selected, _EXPRESSIONS)
    our_runs = {text: runner.measure_function(HACKDSL, "roll", text, roll_count) for text in texts}
    table = ComparisonTable(runner, "`hackdsl.roll(text).total`, against Python", method, "d20")
    for text, run in our_runs.items():
        peer_run = runner.measure_function("d20", "roll", _to_d20_notation(text), roll_count)
        table.add_case(
            f"`{text}`",
            run,
            peer_run,
            is_match=is_same_distribution,
            target=10,
            operation_count=roll_count,
        )
    table = ComparisonTable(
        runner, "`hackdsl.roll(text).total`, against Node.js", method, NPM_ROLLER
    )
    for text, run in our_runs.items():
        peer_run = runner.measure_function(NPM_ROLLER, "roll", text, roll_count)
        table.add_case(
            f"`{text}`", run, peer_run, is_match=is_same_distribution, operation_count=roll_count
        )
    table.print_mean(target=2)


def run_batch_benchmark(runner):
    roll_count = 50_000 if runner.quick else 1_000_000
    method = "`hackdsl.rolls(text, times)`, from text. d20 parses once and rolls in a loop."
    table = ComparisonTable(runner, f"{roll_count:,} rolls in one call", method, "d20")
    for text in filter(runner.is_selected, ("1d20+5", "4d6kh3", "3d6!")):
        our_run = runner.measure_function(HACKDSL, "batch", text, roll_count)
        peer_run = runner.measure_function(
            "d20", "batch", _to_d20_notation(text), roll_count, timeout=120
        )
        table.add_case(f"`{text}`", our_run, peer_run, is_match=is_same_distribution, target=100)
