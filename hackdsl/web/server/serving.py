"""Listen on a port, and run the server until it is stopped."""

import errno
import gc
import signal
import socket
import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

import uvicorn

from hackdsl import InputError
from hackdsl.web.server.addresses import Addresses
from hackdsl.web.server.app import create_app
from hackdsl.web.server.context import Context
from hackdsl.web.service.catalogue import Catalogue
from hackdsl.web.service.store import Store

_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")


class _Server(uvicorn.Server):
    def __init__(self, context: Context, announce: Callable[[Context], None]) -> None:
        config = uvicorn.Config(
            create_app(context),
            log_level="error",
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=5,
        )
        super().__init__(config)
        self._context = context
        self._announce = announce

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        # Garbage collection pauses every table, so run it less often and over fewer objects.
        gc.freeze()
        gc.set_threshold(20_000)
        self._announce(self._context)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._context.close()
        await super().shutdown(sockets)


def serve(
    catalogue: Catalogue,
    database: Path,
    announce: Callable[[Context], None],
    *,
    host: str,
    port: int,
    url: str | None,
    allowed_origins: Sequence[str],
    budget: int | None,
) -> None:
    with (
        _create_listener(host, port) as listener,
        closing(Store(database, threading.Lock())) as store,
    ):
        bound_address, port = listener.getsockname()[:2]
        addresses = Addresses(host, bound_address, port, url, allowed_origins)
        server = _Server(Context(store, catalogue, addresses, budget), announce)
        # Handle every stop signal, so that the database is closed and its WAL checkpointed.
        for signal_number in filter(None, (getattr(signal, name, None) for name in _STOP_SIGNALS)):
            if signal.getsignal(signal_number) != signal.SIG_IGN:
                signal.signal(signal_number, server.handle_exit)
        server.run([listener])


def _create_listener(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        match getattr(error, "errno", None):
            case errno.EADDRINUSE:
                message = f"port {port} is in use; choose another with --port"
            case errno.EACCES:
                message = f"port {port} is not open to you; choose another with --port"
            case _:
                message = f"{host!r} is not an address of this computer; for phones, use 0.0.0.0"
        raise InputError("cannot-listen", message) from None
    # Connections inherit this. Without it, a response body is delayed 40 ms after its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
