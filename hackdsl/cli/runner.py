"""Run a command line, and convert any exception to a message and an exit code."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

import click

from hackdsl.cli.exit_codes import BROKEN_PIPE, FAILURE, INTERRUPTED, USAGE_ERROR
from hackdsl.cli.group import group
from hackdsl.cli.output import configure_streams, echo, echo_error, echo_json
from hackdsl.diagnostics import HackdslError


def run_command_line(args: Sequence[str]) -> int:
    configure_streams()
    as_json = "--json" in args or "--format=json" in args or ("--format", "json") in pairwise(args)
    try:
        exit_code = _run_reporting_errors(args, as_json)
        sys.stdout.flush()
    except OSError as error:
        # Python flushes stdout again at exit, which would print another error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return BROKEN_PIPE
        with suppress(OSError):
            echo_error(_convert_os_error(error))
        return FAILURE
    return exit_code


def _run_reporting_errors(args: Sequence[str], as_json: bool) -> int:
    exit_code = FAILURE
    try:
        with group.make_context("hackdsl", list(args) or ["--help"]) as context:
            group.invoke(context)
        return 0
    except click.exceptions.Exit as exit:
        return exit.exit_code
    except (KeyboardInterrupt, click.Abort):
        echo("\nStopped.", err=True)
        return INTERRUPTED
    except BrokenPipeError:
        raise
    except click.UsageError as error:
        hint = f"`{error.ctx.command_path if error.ctx else 'hackdsl'} --help` shows the usage"
        reported_error, exit_code = (
            HackdslError("usage", error.format_message(), hint=hint),
            USAGE_ERROR,
        )
    except HackdslError as error:
        reported_error = error
    except OSError as error:
        reported_error = _convert_os_error(error)
    except MemoryError:
        reported_error = HackdslError("limit", "this computer has run out of memory")
    except Exception as error:
        if os.environ.get("HACKDSL_DEBUG"):
            raise
        message = f"this is a bug in hackdsl, and no fault of yours: {error!r:.200}"
        hint = "please report it with your command; HACKDSL_DEBUG=1 shows where it happened"
        reported_error = HackdslError("bug", message, hint=hint)
    if as_json:
        echo_json({"error": reported_error.to_json()})
    else:
        echo_error(reported_error)
    return exit_code


def _convert_os_error(error: OSError) -> HackdslError:
    path_prefix = f"{error.filename}: " if error.filename else ""
    return HackdslError("system", f"{path_prefix}{error.strerror or error}")
