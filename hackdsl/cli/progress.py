"""A progress bar on stderr for long-running work, with Ctrl-C handling."""

import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from math import inf
from typing import TypeAlias

# Called with the completed fraction.
Progress: TypeAlias = Callable[[float], None] | None

_INITIAL_DELAY_SECONDS = 0.5
_REDRAW_INTERVAL_SECONDS = 0.1


@contextmanager
def show_progress(label: str, defer_interrupt: bool = False) -> Iterator[Callable[[float], None]]:
    """Yield a progress callback, and re-raise a Ctrl-C that the solver caught.

    The solver handles Ctrl-C by returning its best result so far, but the command must still stop.
    The interrupt is raised again on exit, and at each progress report unless `defer_interrupt` is
    set.
    """
    next_draw_time = time.monotonic() + _INITIAL_DELAY_SECONDS if sys.stderr.isatty() else inf
    draw: Progress = None
    is_interrupted = False

    def handle_interrupt(signal_number: int, frame: object) -> None:
        nonlocal is_interrupted
        is_interrupted = True
        raise KeyboardInterrupt

    def report_progress(fraction: float) -> None:
        nonlocal next_draw_time, draw
        if is_interrupted and not defer_interrupt:
            raise KeyboardInterrupt
        if time.monotonic() >= next_draw_time:
            draw = draw or stack.enter_context(_open_progress_bar(label))
            draw(fraction)
            next_draw_time = time.monotonic() + _REDRAW_INTERVAL_SECONDS

    with ExitStack() as stack:
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            stack.callback(
                signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, handle_interrupt)
            )
        yield report_progress
    if is_interrupted:
        raise KeyboardInterrupt


@contextmanager
def _open_progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    # Imported lazily, so that short commands avoid the import time.
    from rich import progress
    from rich.console import Console

    # No refresh thread, because the work may fork.
    with progress.Progress(
        console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(label, total=1)
        yield lambda fraction: bar.update(task, completed=fraction, refresh=True)


def scale_progress(progress: Progress, part_index: int, part_count: int) -> Progress:
    """Return a callback that reports part `part_index` of `part_count` equal parts to
    `progress`."""
    return progress and (lambda fraction: progress((part_index + fraction) / part_count))
