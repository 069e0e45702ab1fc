"""Exact distributions, with cold caches."""

from fractions import Fraction

from tests.benchmarks.runner import HACKDSL
from tests.benchmarks.tables import ComparisonTable

_SYMBOL_DICE = {
    "good": "- S S SS SS A SA SA SA AA AA S",
    "bad": "- F F FF FF T T FT FT TT TT F",
    "boost": "- - S SA AA A",
}
_DICE = "dice:\n" + "".join(
    f"  {name}: [{', '.join('+'.join(face).replace('-', 'blank') for face in faces.split())}]\n"
    for name, faces in _SYMBOL_DICE.items()
)


def _build_function_ruleset(name, pool, value, dice=""):
    function = f"  {name}:\n    let:\n      p: {pool}\n    value: {value}\n"
    return {name: f"hackdsl: 1\n{dice}functions:\n{function}"}


RULESETS = (
    _build_function_ruleset("net", "6d[good] + 5d[bad] + 2d[boost]", "p.S - p.F", _DICE)
    | _build_function_ruleset(
        "both", "8d[good] + 8d[bad] + 2d[boost]", "100 * (p.S - p.F) + p.A - p.T", _DICE
    )
    | _build_function_ruleset(
        "hits",
        "30d10",
        "-1 if any(p == 1) and not any(p >= 7) else max(0, count(p >= 7) - count(p == 1))",
    )
    | _build_function_ruleset("beats", "5d20\n      q: 5d20", "count(p > max(q))")
)
# The peers receive each face as its numeric contribution, which is their fastest input.
_FACES = {
    f"{name}_{reading}": [
        weight * (face.count("S") - face.count("F")) + extra * (face.count("A") - face.count("T"))
        for face in faces.split()
    ]
    for name, faces in _SYMBOL_DICE.items()
    for reading, weight, extra in (("net", 1, 0), ("both", 100, 1))
}
_BOTCH = "lambda v: max(0, v // 100 - v % 100) if v // 100 or not v else -1"
_DYCE_COUNTED = "expand(lambda n: n.outcome @ H({}), {}, min_path_probability=0)"
_ICEPOOL_STAT, _DYCE_STAT = "d(6).highest(4, 3)", "(4 @ P(6)).at(slice(-3, None))"

# hackdsl, icepool and dyce expressions. The explosion depths match hackdsl's truncation bound.
_CASES = (
    ("100d6", "100 @ d(6)", "100 @ H(6)"),
    ("500d6", "500 @ d(6)", "500 @ H(6)"),
    ("30d100", "30 @ d(100)", "30 @ H(100)"),
    ("20d6 + 20d8", "20 @ d(6) + 20 @ d(8)", "20 @ H(6) + 20 @ H(8)"),
    ("4d6kh3", "d(6).highest(4, 3)", "(4 @ P(6)).at(slice(-3, None))"),
    ("20d10kh5", "d(10).highest(20, 5)", "(20 @ P(10)).at(slice(-5, None))"),
    ("100d20kh10", "d(20).highest(100, 10)", "(100 @ P(20)).at(slice(-10, None))"),
    ("12d12dl2dh2", "d(12).middle(12, 8)", "(12 @ P(12)).at(slice(2, -2))"),
    ("10d6!", "10 @ d(6).explode(depth=16)", "10 @ explode_n(H(6), n=16)"),
    (
        "6d10!!kh3",
        "d(10).explode(depth=12).highest(6, 3)",
        "(6 @ P(explode_n(H(10), n=12))).at(slice(-3, None))",
    ),
    ("count(30d10 >= 7)", "30 @ (d(10) >= 7)", "30 @ H(10).ge(7)"),
    ("count(300d10 >= 7)", "300 @ (d(10) >= 7)", "300 @ H(10).ge(7)"),
    (
        "hits",
        f"(30 @ d(10).map(lambda f: 100 * (f >= 7) + (f == 1))).map({_BOTCH})",
        f"(30 @ H(10).apply(lambda f: 100 * (f >= 7) + (f == 1))).apply({_BOTCH})",
    ),
    (
        "net",
        "6 @ Die(good_net) + 5 @ Die(bad_net) + 2 @ Die(boost_net)",
        "6 @ H(good_net) + 5 @ H(bad_net) + 2 @ H(boost_net)",
    ),
    (
        "both",
        "8 @ Die(good_both) + 8 @ Die(bad_both) + 2 @ Die(boost_both)",
        "8 @ H(good_both) + 8 @ H(bad_both) + 2 @ H(boost_both)",
    ),
    ("(1d20)d20", "d(20) @ d(20)", _DYCE_COUNTED.format(20, "H(20)")),
    ("(10d6)d6", "(10 @ d(6)) @ d(6)", _DYCE_COUNTED.format(6, "10 @ H(6)")),
    ("max([2d6 for i in 1..6])", "(2 @ d(6)).highest(6)", "(6 @ P(2 @ H(6))).at(-1)"),
    ("max([4d6kh3 for i in 1..6])", f"{_ICEPOOL_STAT}.highest(6)", f"(6 @ P({_DYCE_STAT})).at(-1)"),
    ("sum([4d6kh3 for i in 1..6])", f"6 @ {_ICEPOOL_STAT}", f"6 @ {_DYCE_STAT}"),
    (
        "sort([4d6kh3 for i in 1..6])[-2]",
        f"{_ICEPOOL_STAT}.pool(6)[-2]",
        f"(6 @ P({_DYCE_STAT})).at(-2)",
    ),
    (
        "beats",
        "d(20).highest(5).map(lambda best: 5 @ (d(20) > best))",
        "expand(lambda best: 5 @ H(20).gt(best.outcome), (5 @ P(20)).at(-1), "
        "min_path_probability=0)",
    ),
)
_METHOD = (
    "From text to whole weights, in a process that has done its imports and solved only `1d2 + 1`."
    " The chances must be equal, or for exploding dice within 10⁻¹¹. `hits` is a pool in which ones"
    " cancel and botch; `net` and `both` read one and two pairs of symbols; `beats` counts the"
    " dice of 5d20 above the best of another 5d20. For these four our time"
    " includes reading a ruleset, while the peers are given each face as a number."
)
_SMALL_CASES = ("4d6kh3", "count(30d10 >= 7)", "hits", "net", "both")
_CHECKED_METHOD = (
    "The peers' times are those above, which start once Python has compiled their text. Here ours"
    " start at the like point, with the expression and its ruleset read and checked. The targets"
    " apply to the table above."
)


def _parse_probabilities(result):
    total = int(result["total"], 16)
    return {value: Fraction(int(weight, 16), total) for value, weight in result["weights"].items()}


def _is_equal(our_result, peer_result):
    return _parse_probabilities(our_result) == _parse_probabilities(peer_result)


def _is_close(our_result, peer_result):
    our_result, peer_result = _parse_probabilities(our_result), _parse_probabilities(peer_result)
    return all(
        abs(our_result.get(value, 0) - peer_result.get(value, 0)) < 1e-11
        for value in our_result | peer_result
    )


def run_benchmark(runner):
    timeout = 4 if runner.quick else 15
    table = ComparisonTable(runner, "Exact distributions, cold", _METHOD, "icepool", "dyce")
    peer_runs = {}
    for text, icepool, dyce in _CASES:
        if runner.is_selected(text):
            peer_runs[text] = (
                runner.measure_function("icepool", "distribution", icepool, _FACES),
                runner.measure_function("dyce", "distribution", dyce, _FACES, timeout=timeout),
            )
            our_run = runner.measure_function(HACKDSL, "distribution", text, RULESETS.get(text))
            table.add_case(
                f"`{text}`",
                our_run,
                *peer_runs[text],
                is_match=_is_close if "!" in text else _is_equal,
                target=2,
            )
    table.print_mean(target=10)
    if small := [text for text in _SMALL_CASES if text in peer_runs]:
        table = ComparisonTable(
            runner, "The smallest, without reading", _CHECKED_METHOD, "icepool", "dyce"
        )
        for text in small:
            our_run = runner.measure_function(
                HACKDSL, "checked_distribution", text, RULESETS.get(text)
            )
            table.add_case(f"`{text}`", our_run, *peer_runs[text], is_match=_is_equal)
