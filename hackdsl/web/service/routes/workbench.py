"""Lobby routes: editor support for draft rulesets, dice odds and the manual."""

from hackdsl.editor.starters import render_variant_template
from hackdsl.web.service import dice, manual, workbench
from hackdsl.web.service.catalogue import Draft
from hackdsl.web.service.routes.base import PLAIN_TEXT, Access, Executor, Request, RouteGroup

routes = RouteGroup("workbench", Access.KEY)


async def _build_draft(request: Request) -> Draft:
    return await request.run(Executor.THREAD, request.catalogue.create_draft, request.body)


@routes.add("POST check", body="Draft", response="Checked")
async def check_draft(request: Request) -> object:
    """Every fault in a ruleset's text. Its examples are run too."""
    draft = await _build_draft(request)
    return await request.run(Executor.CHECKER, workbench.check_draft, draft, request.budget)


@routes.add("POST example", body="ExampleFix", response=PLAIN_TEXT)
async def fix_example(request: Request) -> str:
    """The text with an example removed, or updated to expect what the rules now do."""
    draft, body = await _build_draft(request), request.body
    return await request.run(
        Executor.CHECKER,
        workbench.fix_example,
        draft,
        body["example"],
        body["action"],
        request.budget,
    )


@routes.add("POST complete", operation_id="complete", body="Cursor", response="Completions")
async def get_completions(request: Request) -> object:
    """The words and names that fit at the offset."""
    draft, offset = await _build_draft(request), request.body["offset"]
    return await request.run(Executor.LOADER, workbench.get_completions, draft, offset)


@routes.add("POST hover", operation_id="hover", body="Cursor", response="list[Block]")
async def get_hover(request: Request) -> object:
    """Explains the word, name or dice at the offset."""
    draft, offset = await _build_draft(request), request.body["offset"]
    return await request.run(Executor.CHECKER, workbench.get_hover, draft, offset)


@routes.add("POST dice", body="Dice", response="DiceOdds")
async def solve_dice(request: Request) -> object:
    """The odds of a dice expression, in about 100 rows at most."""
    expression = request.body["expression"]
    return await request.run(
        Executor.SOLVER, dice.compute_odds, expression, request.budget, request.progress
    )


@routes.add("GET starters", response="list[Starter]")
async def list_starters(request: Request) -> object:
    return await request.run(Executor.THREAD, workbench.list_starters)


@routes.add("GET rulesets/{name}/starter", response=PLAIN_TEXT)
async def start_variant(request: Request, name: str) -> str:
    """A variant that changes nothing yet."""
    return await request.run(
        Executor.THREAD, lambda: render_variant_template(request.catalogue.load(name), name)
    )


@routes.add("GET manual", response="list[dict[str, str]]")
async def list_pages(request: Request) -> object:
    """Each page's `name` and `title`."""
    return await request.run(Executor.THREAD, manual.list_pages)


@routes.add("GET manual/{name:path}", response="list[Element]")
async def read_page(request: Request, name: str) -> object:
    """Each element is text, or has a `tag` and `children`."""
    return await request.run(Executor.THREAD, manual.render_page, name)
