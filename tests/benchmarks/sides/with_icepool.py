"""The exact distribution job, implemented with icepool."""

from icepool import Die, d

from tests.benchmarks.sides.timing import dispatch_command, encode_distribution, measure_time


def measure_distribution(text, faces):
    d(2) + 1
    code = compile(text, "<case>", "eval")
    with measure_time():
        die = eval(code, {"d": d, "Die": Die, **faces})
    return encode_distribution(die, die.denominator())


if __name__ == "__main__":
    dispatch_command({"distribution": measure_distribution})
