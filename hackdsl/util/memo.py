"""Memoisation for hot paths where function-call overhead matters."""

from collections.abc import Callable
from typing import Any, TypeVar

Result = TypeVar("Result")


class Memo(dict[Any, Result]):
    """A dict that computes missing keys with `function`, so a cache hit costs one lookup."""

    def __init__(self, function: Callable[[Any], Result]) -> None:
        self._function = function

    def __missing__(self, key: Any) -> Result:
        result = self[key] = self._function(key)
        return result
