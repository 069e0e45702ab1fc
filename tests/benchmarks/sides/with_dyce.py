"""The exact distribution job, implemented with dyce."""

import warnings

from dyce import H, P, expand, explode_n

from tests.benchmarks.sides.timing import dispatch_command, encode_distribution, measure_time


def measure_distribution(text, faces):
    warnings.simplefilter("ignore")
    H(2) + 1
    names = {"H": H, "P": P, "expand": expand, "explode_n": explode_n}
    code = compile(text, "<case>", "eval")
    with measure_time():
        histogram = eval(code, names | faces)
    return encode_distribution(histogram, histogram.total)


if __name__ == "__main__":
    dispatch_command({"distribution": measure_distribution})
