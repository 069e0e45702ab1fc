"""Routes for a game's GM: rulings, undo, seat links, bots, the hint switch and the save."""

import json

from hackdsl.web.service.routes.base import JSON_TEXT, Access, Request, RouteGroup
from hackdsl.web.service.table import Table

routes = RouteGroup("gm", Access.GM)


@routes.add("GET table/controls", operation_id="controls", response="Controls")
async def get_controls(request: Request) -> object:
    def build_controls(table: Table) -> object:
        controls = table.get_controls()
        for link in controls["links"]:
            link |= request.describe_link(link["token"])
        return controls

    return await request.read_table(request.seat.game, build_controls)


@routes.add(
    "POST table/rulings",
    operation_id="rule",
    body="SetRuling | GoRuling | AddRowRuling | RemoveRowRuling",
    response="State",
    can_conflict=True,
)
async def apply_ruling(request: Request) -> object:
    """Changes a var or a roster, or goes to a state or outcome."""
    body = request.body
    if "add_row" in body:
        cells = json.dumps(body.get("cells", {}))
        return await request.play_command("add_row", body["roster"], body["add_row"], cells)
    if "remove_row" in body:
        return await request.play_command("remove_row", body["roster"], body["remove_row"])
    if "go" in body:
        return await request.play_command("go", body["go"])
    return await request.play_command("set", body["set"], body["to"])


@routes.add("POST table/undo", body="Turn", response="State", can_conflict=True)
async def undo(request: Request) -> object:
    return await request.play_command("undo")


@routes.add("PUT table/hints", body="HintSwitch")
async def switch_hints(request: Request) -> None:
    await request.update_table(
        request.seat.game, lambda table: table.set_hints_allowed(request.body["allowed"])
    )


@routes.add("PUT table/bots", body="Bot", can_conflict=True)
async def set_bot(request: Request) -> None:
    """Gives a seat to a bot, which moves at once if it is its turn, or back to a person."""
    seat, kind = request.body["seat"], request.body["bot"]
    await request.update_table(
        request.seat.game, lambda table: table.set_bot(seat, kind, request.defers_bots)
    )


@routes.add("GET table/save", response=JSON_TEXT)
async def download_save(request: Request) -> str:
    """The game as `hackdsl play --save` keeps it. It holds every secret."""
    return await request.read_table(request.seat.game, Table.export_save)
