"""The route table, which both the HTTP server and the static site's worker serve.

A new route is one decorated handler in a module here.
"""

from hackdsl.web.service.routes import games, gm, rosters, rulesets, seat, workbench

ROUTES = [
    route for module in (seat, gm, rulesets, rosters, games, workbench) for route in module.routes
]
