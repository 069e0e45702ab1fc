"""The errors that the web table adds to the engine's."""

from hackdsl import HackdslError, MoveError
from hackdsl.limits import Limit
from hackdsl.model.definitions import GM


class RequestError(HackdslError):
    """A rejected request. Its message reveals no game secrets."""


def make_limit_error(limit: Limit) -> RequestError:
    return RequestError.from_diagnostics(limit.make_error().diagnostics)


def make_game_not_found_error() -> RequestError:
    return RequestError("not-found", "there is no such game; the GM may have deleted it")


def redact_error_for_seat(seat: str | None, error: HackdslError) -> HackdslError:
    """Redact a rules error unless `seat` is the GM, since it may name a state or a secret."""
    if seat == GM or isinstance(error, MoveError | RequestError):
        return error
    hint = "the GM can try the same thing, and will be told why"
    return HackdslError("rules-failed", "the rules could not settle this", hint=hint)
