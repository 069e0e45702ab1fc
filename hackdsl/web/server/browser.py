"""Open the GM's link in a browser, without exposing its key to other local users."""

import atexit
import html
import os
import sys
import tempfile
import threading
import webbrowser
from pathlib import Path

_DESKTOP_ENV_VARS = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")


def open_in_browser(link: str) -> None:
    # With no desktop, a text browser would take over the terminal.
    if sys.platform == "linux" and not any(map(os.environ.get, _DESKTOP_ENV_VARS)):
        return
    # Process arguments are world-readable, so the link goes in an owner-only file.
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".html", delete=False) as file:
        file.write(
            f'<!doctype html><meta http-equiv="refresh" content="0;url={html.escape(link)}">'
        )
    page = Path(file.name)
    atexit.register(page.unlink, missing_ok=True)
    threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
