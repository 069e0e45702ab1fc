import pytest

from hackdsl.util.frame_stack import call_with_reserved_stack

resource = pytest.importorskip("resource")


def recurse(depth):
    return depth and recurse(depth - 1)


def count_page_faults():
    before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    for _ in range(1000):
        recurse(500)
    return resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before


def test_deep_calls_do_not_map_memory_each_time():
    """With no reserve, CPython 3.11 has about 10,000 page faults here."""
    assert call_with_reserved_stack(count_page_faults) < 500
