"""Find the programs that the browser tests need, and start Chromium."""

import os
import shutil

import pytest

from tests.web.support import WEB_TESTS_DIRECTORY

NODE_MODULES = WEB_TESTS_DIRECTORY.parents[1] / ".ci" / "js" / "node_modules"
PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}

PASTE_SCRIPT = """(cell, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  cell.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
}"""

_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
]


def require_dependency(dependency, description):
    """Return `dependency` if truthy.

    Otherwise skip the test, or fail it if HACKDSL_NO_SKIPS is set.
    """
    if not dependency:
        (pytest.fail if os.environ.get("HACKDSL_NO_SKIPS") else pytest.skip)(f"needs {description}")
    return dependency


def find_program(*names):
    return require_dependency(
        next(filter(None, map(shutil.which, names)), None), f"{names[0]} on the PATH"
    )


def find_node_module(name):
    require_dependency((NODE_MODULES / name).exists(), "`npm ci` to be run in .ci/js")
    return NODE_MODULES / name


def launch_chromium(playwright, *flags):
    # The shell opens a context in half the time, as it builds no browser window.
    names = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
    chromium = find_program(*names)
    return playwright.chromium.launch(executable_path=chromium, args=[*_FLAGS, *flags])


def get_button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def get_link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def get_var_value(page, var):
    return page.locator(f"[data-var={var}]").locator("b, text")


def block_requests(page, pattern):
    """Stall requests that match `pattern`, and return a function that releases them."""
    page.route(pattern, lambda route: None)
    return lambda: page.unroute(pattern)


VARIANT = "hackdsl: 1\nextends: vault\nvars:\n  tries: 1\n"


def get_editor(page):
    return page.get_by_role("textbox", name="Your rules")
