"""Lobby routes: start, list, upload, rename and delete games."""

from hackdsl import limits
from hackdsl.web.service import lobby
from hackdsl.web.service.history import NewGame
from hackdsl.web.service.routes.base import JSON_TEXT, Access, Executor, Request, RouteGroup
from hackdsl.web.service.table import Table

routes = RouteGroup("games", Access.KEY)


@routes.add("GET games", response="list[Summary]")
async def list_games(request: Request, skip: int = 0) -> object:
    """The newest 50, after those skipped."""
    return lobby.list_summaries(request.store, skip)


async def _add_game(request: Request, new_game: NewGame, previous_id: str | None) -> object:
    game_id = await request.run(Executor.THREAD, request.store.add_game, new_game, previous_id)
    if previous_id is not None:
        await request.update_table(previous_id, Table.refresh)
    return lobby.get_summary(request.store, game_id)


@routes.add("POST games", body="NewGame", response="Summary", status=201, can_conflict=True)
async def start_game(request: Request) -> object:
    new_game = await request.run_light_job(lobby.start_game, request.progress)
    return await _add_game(request, new_game, request.body.get("after"))


@routes.add("POST saves", body=JSON_TEXT, response="Summary", status=201)
async def upload_save(request: Request) -> object:
    """Resumes a save, from here or from `hackdsl play --save`, as a new game."""
    new_game = await request.run(Executor.LOADER, lobby.restore_game, request.body)
    return await _add_game(request, new_game, None)


@routes.add("GET games/{id}", response="Summary")
async def find_game(request: Request, id: str) -> object:
    return lobby.get_summary(request.store, id)


@routes.add("PUT games/{id}/name", body="Name", response="Summary")
async def rename_game(request: Request, id: str) -> object:
    limits.MOVE_LENGTH.check(len(request.body["name"]))
    request.store.rename_game(id, request.body["name"])
    return lobby.get_summary(request.store, id)


@routes.add("DELETE games/{id}")
async def delete_game(request: Request, id: str) -> None:
    request.store.get_game_row(id)
    previous_ids = request.store.list_previous_game_ids(id)
    await request.update_table(id, Table.remove)
    for game_id in previous_ids:
        await request.update_table(game_id, Table.refresh)
