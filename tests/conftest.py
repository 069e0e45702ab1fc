import gc
import signal
from collections import defaultdict
from functools import partial

import pytest

from hackdsl.util.frame_stack import call_with_reserved_stack

# A shell's background job ignores SIGINT, which the commands that tests interrupt would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

# At the default threshold of 700, a quarter of the suite's time goes on garbage collection.
gc.set_threshold(200_000, 10, 10)

SAMPLE_STRIDE = 5


def pytest_addoption(parser):
    parser.addoption(
        "--exhaustive",
        action="store_true",
        help="run every property seed, and the tests marked exhaustive",
    )


def deselect_exhaustive_tests(config, items):
    """Keep one in SAMPLE_STRIDE of each property test's seeds.

    The whole suite would take CI past ten minutes.
    """
    cases_by_group, selected, deselected = defaultdict(dict), [], []
    for item in items:
        cases = cases_by_group[item.path, item.originalname]
        case = getattr(item, "callspec", None) and item.callspec.params.get("seed")
        is_sampled = cases.setdefault(case, len(cases)) % SAMPLE_STRIDE == 0
        is_selected = is_sampled and not item.get_closest_marker("exhaustive")
        (selected if is_selected else deselected).append(item)
    config.hook.pytest_deselected(items=deselected)
    items[:] = selected


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Add the markers that a test's directory and fixtures imply, before `-m` selects tests."""
    for item in items:
        if "browser" in item.fixturenames or item.path.parent.name == "browser":
            item.add_marker(pytest.mark.browser)
        if item.get_closest_marker("browser") or "environment" in item.fixturenames:
            item.add_marker(pytest.mark.slow)
    # A test that is named on the command line always runs.
    if not config.getoption("exhaustive") and not any("::" in arg for arg in config.args):
        deselect_exhaustive_tests(config, items)


def pytest_collection_finish():
    """Exclude the modules and test items from later garbage collections."""
    gc.collect()
    gc.freeze()


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    item.runtest = partial(call_with_reserved_stack, item.runtest)
