"""The rolling jobs, implemented with d20."""

import d20

from tests.benchmarks.sides.timing import dispatch_command, measure_time, summarise_sample


def measure_roll(text, roll_count):
    for _ in range(roll_count // 10):
        d20.roll(text)
    with measure_time():
        totals = [d20.roll(text).total for _ in range(roll_count)]
    return summarise_sample(totals)


def measure_batch(text, roll_count):
    with measure_time():
        parsed = d20.parse(text)
        totals = [d20.roll(parsed).total for _ in range(roll_count)]
    return summarise_sample(totals)


if __name__ == "__main__":
    dispatch_command({"roll": measure_roll, "batch": measure_batch})
