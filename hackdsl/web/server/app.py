"""Assemble the FastAPI application from the routes, static files and middleware."""

import mimetypes
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from hackdsl.web.pages import STATIC_DIRECTORY
from hackdsl.web.server.context import Context
from hackdsl.web.server.endpoints import build_router
from hackdsl.web.server.errors import add_error_handlers, build_error_docs, build_failure_schemas
from hackdsl.web.server.middleware import SecurityMiddleware


def create_app(context: Context) -> FastAPI:
    app = FastAPI(
        title="hackdsl",
        version=version("hackdsl"),
        # These pages would load their scripts from another host.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.context = context
    app.add_middleware(SecurityMiddleware, store=context.store, addresses=context.addresses)
    if origins := context.addresses.allowed_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_methods=["*"],
            allow_headers=["Authorization", "Last-Event-ID"],
            allow_private_network=True,
            expose_headers=["Retry-After"],
        )
    add_error_handlers(app)
    errors = build_error_docs(400, 401, 403, 404, 413, 422, 429, 503)
    app.include_router(build_router(), prefix="/api", responses=errors)
    # Windows may map `.js` to text/plain, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=STATIC_DIRECTORY))
    # Seat links use `/table`.
    for path in "/", "/table":
        app.add_api_route(
            path, lambda: FileResponse(STATIC_DIRECTORY / "index.html"), include_in_schema=False
        )
    app.openapi()["components"]["schemas"] |= build_failure_schemas()
    return app
