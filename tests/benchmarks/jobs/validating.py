"""`hackdsl validate`, against a check of the schema alone."""

from tests.benchmarks import peers
from tests.benchmarks.runner import ROOT
from tests.benchmarks.tables import ComparisonTable

_PEER = "check-jsonschema"
_METHOD = (
    "Whole commands. We run every default check and each file's examples, odds included; the peer"
    " applies our schema. Both must pass the sound files and fail the one with a misspelt word."
    " The hundred are the vault and the race of the tests, each copy with a title and names of its"
    " own."
)


def run_benchmark(runner):
    table = ComparisonTable(runner, "`validate`", _METHOD, _PEER)
    schema = runner.write_file("schema.json", runner.measure_command("schema").answer)
    vault, hundred_paths = _read_ruleset("vault"), write_hundred_files(runner)
    cases = (
        ("one file", [runner.write_file("one.hack.yaml", vault)], 0, 1.5),
        (
            "one misspelt file",
            [runner.write_file("bad.hack.yaml", vault.replace("say", "sya"))],
            1,
            1.5,
        ),
        ("a hundred files", hundred_paths, 0, 2),
        ("`slicing`, whose examples solve it", [ROOT / "rulesets" / "slicing.hack.yaml"], 0, None),
    )
    for case, paths, exit_code, target in cases:
        if runner.is_selected(case):
            our_run = runner.measure_command("validate", *paths, expected_exit_code=exit_code)
            peer = peers.get_executable(_PEER, _PEER)
            peer_run = runner.measure_command(
                peer, "--schemafile", schema, *paths, expected_exit_code=exit_code
            )
            # Any other exit code has already been recorded as an error.
            table.add_case(case, our_run, peer_run, target=target)


def write_hundred_files(runner):
    texts = _read_ruleset("vault"), _read_ruleset("race")
    return [
        runner.write_file(f"hundred/{n}.hack.yaml", _add_name_suffix(texts[n % 2], n))
        for n in range(100)
    ]


def _read_ruleset(name):
    return (ROOT / "tests" / "data" / f"{name}.hack.yaml").read_text(encoding="utf-8")


def _add_name_suffix(text, suffix):
    for name in "tries", "skill", "depth", "title: The", "title: Race":
        text = text.replace(name, f"{name}{suffix}")
    return text
