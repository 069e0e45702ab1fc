"""The exact best play job, implemented with Storm."""

import sys
from fractions import Fraction

import stormpy

from tests.benchmarks.sides.timing import dispatch_command, measure_time


def measure_best_play(path):
    with measure_time():
        program = stormpy.parse_prism_program(path)
        [goal] = stormpy.parse_properties('Pmax=? [F "win"]', program)
        model = stormpy.build_model[stormpy.Rational](program, goal)
        result = stormpy.model_checking(model, goal, only_initial_states=True)
    sys.set_int_max_str_digits(0)
    win = Fraction(str(result.get_value(model.initial_states[0])))
    return {"win": [hex(win.numerator), hex(win.denominator)], "states": model.nr_states}


if __name__ == "__main__":
    dispatch_command({"best_play": measure_best_play})
