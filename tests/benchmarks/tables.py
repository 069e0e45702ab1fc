"""Print results as Markdown tables."""

from statistics import geometric_mean

from tests.benchmarks import peers


def print_header(title, method, *columns):
    print(f"\n## {title}\n\n{method}\n")
    print_row(*columns)
    print("|---" * len(columns) + "|")


def print_row(*cells):
    print(f"| {' | '.join(cells)} |")


def format_number(number):
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def format_duration(seconds):
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{format_number(seconds * scale)} {unit}"


def format_cost(run, operation_count=1):
    if run.failure == "failed":
        return "failed"
    time = (
        f"stopped after {format_duration(run.seconds)}"
        if run.failure
        else format_duration(run.seconds / operation_count)
    )
    return time if run.megabytes is None else f"{time}, {run.megabytes:,.0f} MB"


def format_verdict(target, is_met):
    return f"{target}: {'met' if is_met else '**missed**'}"


class ComparisonTable:
    """A table of cases, each with our time, the peers', and the ratio to the fastest of them."""

    def __init__(self, runner, title, method, *tools):
        self._runner = runner
        self._tools = tools
        self._ratios = []
        names = [f"{tool} {peers.ensure_installed(tool)}" for tool in tools]
        print_header(title, method, "Case", "hackdsl", *names, "Ratio", "Target")

    def add_case(self, case, our_run, *peer_runs, is_match=None, target=None, operation_count=1):
        """Print a row. `is_match` compares two results; times are divided by `operation_count`."""
        costs = [format_cost(run, operation_count) for run in (our_run, *peer_runs)]
        finished = [
            pair for pair in zip(self._tools, peer_runs, strict=True) if not pair[1].failure
        ]
        if our_run.failure or any(run.failure == "failed" for run in peer_runs):
            self._runner.errors.append(f"{case}: a side gave no answer, so nothing was compared")
            self._ratios.append(None)
            print_row(case, *costs, "", format_verdict(f"{target}x", False) if target else "")
            return
        for tool, run in finished if is_match else ():
            answers = f"{our_run.answer!s:.200} against {run.answer!s:.200}"
            self._runner.require(
                is_match(our_run.answer, run.answer), f"{case}: {tool} differs: {answers}"
            )
        self._runner.require(finished, f"{case}: no peer finished, so the answer is unchecked")
        ratio = (
            min(run.seconds for run in [pair[1] for pair in finished] or peer_runs)
            / our_run.seconds
        )
        self._ratios.append(ratio)
        ratio_text = f"{'' if finished else 'over '}{format_number(ratio)}x"
        print_row(
            case,
            *costs,
            ratio_text,
            format_verdict(f"{target}x", ratio >= target) if target else "",
        )

    def print_mean(self, target):
        if self._ratios and None not in self._ratios:
            mean, blanks = geometric_mean(self._ratios), [""] * (1 + len(self._tools))
            print_row(
                "Geometric mean",
                *blanks,
                f"{format_number(mean)}x",
                format_verdict(f"{target}x", mean >= target),
            )
