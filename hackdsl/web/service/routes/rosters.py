"""The roster editor's route."""

from hackdsl.web.service import rosters
from hackdsl.web.service.routes.base import Access, Executor, Request, RouteGroup

routes = RouteGroup("rulesets", Access.KEY)


@routes.add("POST roster", body="RosterInput", response="RosterRows")
async def read_roster(request: Request) -> object:
    """Reads pasted text or a file into a roster's rows, as `--with` reads a file."""
    job = await request.build_job()
    # A worker process contains any failure of the native workbook library.
    executor = Executor.LOADER if job.body.get("file") or job.body.get("text") else Executor.THREAD
    return await request.run(executor, rosters.read_roster_input, job)
