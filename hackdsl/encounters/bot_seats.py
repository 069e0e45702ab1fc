"""Assign bots to seats."""

from collections.abc import Mapping

from hackdsl.diagnostics import InputError
from hackdsl.engine.play import Play
from hackdsl.ir.domains import resolve_name
from hackdsl.model.definitions import GM

BEST_BOT, RANDOM_BOT = "best", "random"


def assign_bots(play: Play, kinds: Mapping[str, str | None]) -> None:
    if (bots := resolve_bot_seats(play, play.bots, kinds)) != play.bots:
        play.set_bots(bots)


def assign_side_bot(play: Play, seat: str) -> None:
    """If one kind of bot plays all the other seats on the side of `seat`, assign it there too."""
    seats = play.setup.plan.rules.seats
    if seat in seats:
        allies = (name for name in seats.keys() - {seat} if seats[name].side == seats[seat].side)
        if len(kinds := set(map(play.bots.get, allies))) == 1 and (kind := kinds.pop()):
            assign_bots(play, {seat: kind})


def resolve_bot_seats(
    play: Play, current_bots: Mapping[str, str], kinds: Mapping[str, str | None]
) -> dict[str, str]:
    """Return `current_bots` updated with `kinds`, whose keys are seats or sides.

    A kind of `None` removes the bot.
    """
    rules = play.setup.plan.rules
    bots = {seat: kind for seat, kind in current_bots.items() if seat in rules.seats}
    sides = {seat.side: None for seat in rules.seats.values()}
    for requested_name, kind in kinds.items():
        if requested_name == GM:
            hint = "leave the GM out of the game, and its choices take their defaults"
            raise InputError("bad-value", "a bot cannot be the GM", hint=hint)
        name = resolve_name("seat or side", str(requested_name), list({**rules.seats, **sides}))
        side_seats = [seat_name for seat_name, seat in rules.seats.items() if seat.side == name]
        for seat in [name] if name in rules.seats else side_seats:
            if kind is None:
                bots.pop(seat, None)
            else:
                bots[seat] = resolve_name(
                    "kind of bot", str(kind), [BEST_BOT, RANDOM_BOT, *rules.tactics]
                )
    return bots
