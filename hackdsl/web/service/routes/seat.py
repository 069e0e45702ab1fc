"""Routes for any seat: state, moves, dice, notes, explanations and hints."""

import json
from functools import partial

from hackdsl.web.service import history
from hackdsl.web.service.routes.base import Access, Executor, Request, RouteGroup
from hackdsl.web.service.table import Table

routes = RouteGroup("seat", Access.SEAT)


@routes.add(
    "POST table/moves", operation_id="move", body="Move", response="State", can_conflict=True
)
async def play_move(request: Request) -> object:
    """Answers once the move is stored, with the events after `seen`. The GM may move for anyone."""
    return await request.play_command("move", request.body["move"])


@routes.add("POST table/dice", body="RollAnswer", response="State", can_conflict=True)
async def submit_roll(request: Request) -> object:
    """Answers the view's `roll_request` with its faces or total. With neither, hackdsl rolls."""
    answer = {name: request.body.get(name) for name in ("faces", "total")}
    return await request.play_command("submit", json.dumps(answer))


@routes.add("PUT table/dice", body="DiceSwitch", can_conflict=True)
async def switch_dice(request: Request) -> None:
    """Sets whether play stops at this seat's rolls."""
    game_id, seat_name = request.seat
    await request.update_table(
        game_id, lambda table: table.set_asking(seat_name, request.body["ask"], request.defers_bots)
    )


@routes.add("POST table/notes", body="Note | FreeRoll", response="State", can_conflict=True)
async def add_note(request: Request) -> object:
    """Adds a note, or a roll that the rules do not read, to the log."""
    kind = "roll" if "roll" in request.body else "note"
    audience = "private" if request.body.get("private") else "public"
    return await request.play_command(kind, request.body[kind], audience)


@routes.add("POST table/bot-moves")
async def run_bots(request: Request) -> None:
    """Makes the bots' moves that `defer_bots` left. The game stays readable while they think."""
    game_id = request.seat.game
    async with request.lock_bots(game_id):
        while pending := await request.read_table(game_id, Table.load_history_for_bots):
            cache = await request.read_table(game_id, lambda table: table.bot_cache)
            records = await request.run(
                Executor.THREAD, cache.compute_bot_records, pending[0], request.progress
            )
            await request.update_table(
                game_id, partial(Table.append_bot_records, record_count=pending[1], records=records)
            )


@routes.add("GET table", operation_id="look", response="State")
async def get_state(request: Request, since: int = 0, view_as: str | None = None) -> object:
    return await request.get_state(request.resolve_viewing_seat(view_as), since)


@routes.add("GET table/about", operation_id="about", response="About")
async def get_about(request: Request) -> object:
    """What never changes in this game."""
    game_id, seat_name = request.seat
    return await request.read_table(game_id, lambda table: table.describe(seat_name))


@routes.add("GET table/why", operation_id="why", response="list[str]")
async def explain_result(
    request: Request, view_as: str | None = None, detail: bool = False
) -> object:
    """Explains the last result in a few lines, or with `detail`, rule by rule."""
    game_id, seat_name = request.resolve_viewing_seat(view_as)
    return await request.read_table(game_id, lambda table: table.game.why(seat_name, detail=detail))


@routes.add("GET table/hints", operation_id="hints", response="list[Hint]", can_conflict=True)
async def get_hints(request: Request, view_as: str | None = None) -> object:
    """Each legal move with its chance under best play, from what the player to move has seen."""
    game_id, seat_name = request.resolve_viewing_seat(view_as)
    game_history = await request.read_table(
        game_id, lambda table: table.load_history_for_hints(seat_name)
    )
    return await request.run(
        Executor.SOLVER,
        history.compute_hints,
        game_history,
        seat_name,
        request.budget,
        request.progress,
    )
