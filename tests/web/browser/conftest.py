"""Fixtures for a Chromium instance and its isolated browser contexts."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.browser.support import launch_chromium

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture
def page_opener(browser):
    """A function that opens a URL in a new browser context.

    The test fails on any page error, content policy violation or request to another origin.
    """
    contexts, errors = [], []

    def is_policy_violation(text):
        # Chromium itself applies an inline style when text is replaced in an editor.
        return "Policy" in text and not text.startswith("Applying inline style")

    def open_page(url, **device):
        context = browser.new_context(reduced_motion="reduce", **device)
        contexts.append(context)
        origin = "/".join(url.split("/")[:3])
        context.on("weberror", lambda web_error: errors.append(web_error.error))
        context.on(
            "console",
            lambda message: is_policy_violation(message.text) and errors.append(message.text),
        )
        context.on("request", lambda request: origin in request.url or errors.append(request.url))
        page = context.new_page()
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []
