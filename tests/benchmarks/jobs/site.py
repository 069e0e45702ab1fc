"""The same fights under the site's runtime and on the command line."""

import json
from pathlib import Path

from hackdsl.site.downloads import find_executable
from hackdsl.site.runtime import Runtime, write_directory
from hackdsl.util.rationals import mpq
from tests.benchmarks import tables
from tests.benchmarks.runner import BENCHMARK_DIRECTORY, LARGE_GAMES_DIRECTORY, ROOT

_MAX_RATIO = 2
_METHOD = (
    "The site's runtime under Node, from a ruleset's file to its odds once Python has started,"
    " beside the whole `odds` command. The answers must be equal. It needs `npm ci` in `.ci/js`."
)
_CASES = {
    "`skirmish`, two against one": ("skirmish",),
    "`ambush`, two against three": ("ambush.hack.yaml",),
    "`skirmish`, four against six": ("skirmish", "party.csv", "foes.csv"),
    "`goblin-ambush`": ("goblin-ambush.hack.yaml",),
}


def run_benchmark(runner):
    runtime = runner.directory / "runtime"
    write_directory(runtime, Runtime().build_files() | {"package.json": b'{"type": "module"}'})
    (runtime / "node_modules").symlink_to(ROOT / ".ci" / "js" / "node_modules")
    node, script = Path(find_executable("node")), BENCHMARK_DIRECTORY / "sides" / "with_pyodide.mjs"
    tables.print_header("The site", _METHOD, "Case", "Site", "Command", "Ratio", "Target")
    for case, (ruleset, *sheets) in _CASES.items():
        if not runner.is_selected(case):
            continue
        settings = " | ".join(["{}", *(f"hackdsl.read_settings({name!r})" for name in sheets)])
        source = f"hackdsl.load({ruleset!r}).odds(None, {settings})"
        site_run = runner.measure_command(node, script, runtime, LARGE_GAMES_DIRECTORY, source)
        path = LARGE_GAMES_DIRECTORY / ruleset if "." in ruleset else ruleset
        options = [f"--with={LARGE_GAMES_DIRECTORY / name}" for name in sheets]
        command_run = runner.measure_command("odds", path, *options, "--json")
        if site_run.failure or command_run.failure:
            tables.print_row(case, *map(tables.format_cost, (site_run, command_run)), "", "")
            continue
        report, win = json.loads(site_run.answer), json.loads(command_run.answer)["win"]
        runner.require(abs(report["win"] - float(mpq(win))) < 1e-9, f"{case}: the odds differ")
        ratio = report["seconds"] / command_run.seconds
        tables.print_row(
            case,
            tables.format_duration(report["seconds"]),
            tables.format_duration(command_run.seconds),
            f"{ratio:.2f}x",
            tables.format_verdict(f"under {_MAX_RATIO}x", ratio <= _MAX_RATIO),
        )
