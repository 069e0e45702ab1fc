"""Lobby routes: the available rulesets and their odds."""

from hackdsl.web.service import lobby
from hackdsl.web.service.routes.base import PLAIN_TEXT, Access, Executor, Request, RouteGroup

routes = RouteGroup("rulesets", Access.KEY)


@routes.add("GET rulesets", response="list[Offer]")
async def list_rulesets(request: Request) -> object:
    return (await request.run(Executor.THREAD, request.catalogue.get_listing)).entries


@routes.add("GET faults", operation_id="list_faults", response="list[Fault]")
async def list_load_errors(request: Request) -> object:
    """Why each of the GM's files that is not in the list is left out."""
    listing = await request.run(Executor.THREAD, request.catalogue.get_listing)
    return [error.to_json() for error in (*listing.errors, *listing.notes)]


@routes.add("GET rulesets/{name}", response="Description")
async def describe_ruleset(request: Request, name: str) -> object:
    """Its scenes, each with its seats, inputs and outcomes."""
    return await request.run(
        Executor.THREAD, lambda: lobby.describe_ruleset(request.catalogue.load(name))
    )


@routes.add("GET rulesets/{name}/text", response=PLAIN_TEXT)
async def read_ruleset(request: Request, name: str) -> str:
    """The ruleset and all that it extends, as one YAML text."""
    return await request.run(
        Executor.THREAD, lambda: request.catalogue.load(name).merged(origins=False)
    )


@routes.add("POST describe", body="Encounter", response="Description")
async def describe_encounter(request: Request) -> object:
    """With `after`, each scene has what is `carried` into it, and any outcome that this forces."""
    return await request.run_light_job(lobby.preview_encounter)


@routes.add("POST scene", body="Setup", response="Scene", can_conflict=True)
async def describe_scene(request: Request) -> object:
    """One scene with these settings. A roster may be given as the text of a CSV file."""
    return await request.run_light_job(lobby.describe_scene)


@routes.add(
    "POST odds", operation_id="solve", body="OddsQuestion", response="Odds", can_conflict=True
)
async def compute_odds(request: Request) -> object:
    """The odds under best play; past the server's budget, an estimate with bounds."""
    job = await request.build_job()
    return await request.run(
        Executor.SOLVER, lobby.compute_odds, job, request.budget, request.progress
    )


@routes.add("POST analyse", body="ReportQuestion", response="Report", can_conflict=True)
async def analyse_scene(request: Request) -> object:
    """The designer's report, as data and as a page."""
    job = await request.build_job()
    return await request.run(
        Executor.SOLVER, lobby.analyse_scene, job, request.budget, request.progress
    )


@routes.add("POST tune", body="TuningQuestion", response="Tuning", can_conflict=True)
async def tune_settings(request: Request) -> object:
    """The values of some inputs that come nearest to the aims."""
    job = await request.build_job()
    return await request.run(
        Executor.SOLVER, lobby.tune_settings, job, request.budget, request.progress
    )
