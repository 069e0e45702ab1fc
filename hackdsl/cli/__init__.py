"""The command line."""

import gc
import sys

from hackdsl.cli.exit_codes import INTERRUPTED


def main() -> None:
    # Start-up allocates many objects but no garbage; the default threshold of 700 would add a tenth
    # to its time.
    gc.set_threshold(200_000)
    # Import inside the `try`, so that an early Ctrl-C prints no traceback.
    try:
        from hackdsl.cli.runner import run_command_line
        from hackdsl.util.frame_stack import call_with_reserved_stack

        sys.exit(call_with_reserved_stack(lambda: run_command_line(sys.argv[1:])))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    finally:
        # The process is exiting, so skip the final garbage collection.
        gc.freeze()
