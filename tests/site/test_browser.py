"""One session on a built site in Chromium. It is a single test because starting Python is slow."""

import json
import re
import ssl
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.browser.conftest import page_opener  # noqa: F401
from tests.web.browser.support import (
    VARIANT,
    find_program,
    get_button,
    get_editor,
    get_link,
    get_var_value,
    launch_chromium,
)
from tests.web.support import DUEL, VAULT

MARKUP = "<img src=x>"
SLOW_EXPRESSION = "sum(1d6 * 1d6 * i for i in 1..9999)"


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    """A PEM file with a key and a self-signed certificate for the loopback address."""
    path = tmp_path_factory.mktemp("tls") / "loopback.pem"
    options = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=127.0.0.1"
    command = [find_program("openssl"), *options.split(), "-keyout", path, "-out", path]
    subprocess.run(command, check=True, capture_output=True)
    return path


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        # A context's `ignore_https_errors` does not cover the fetch of a service worker.
        yield launch_chromium(playwright, "--ignore-certificate-errors")


@contextmanager
def serve_over_https(directory, certificate):
    """Yield the origin, and the list of requested paths."""
    paths = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            paths.append(self.path)

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=directory)) as server:
        server.socket = context.wrap_socket(
            server.socket, server_side=True, do_handshake_on_connect=False
        )
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"https://127.0.0.1:{server.server_port}", paths
        finally:
            server.shutdown()


def run_hackdsl(*arguments, **options):
    command = [sys.executable, "-m", "hackdsl", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def share_a_variant(page):
    get_link(page, "Write a house rule").click()
    get_editor(page).fill(f"{VARIANT}title: {MARKUP}\n")
    page.get_by_label("How skilled").fill("3")
    expect(page.locator("#odds-after")).to_contain_text("13/18")
    page.get_by_label("Players may ask for hints").check()
    page.get_by_text("Bots", exact=True).click()
    page.get_by_label("Who plays thief").select_option("Bot: random")
    get_button(page, "Share").click()
    share_url = page.locator("#shared").input_value()
    get_editor(page).fill(f"{VARIANT}title: My own\n")
    page.goto(share_url)
    expect(page.locator("#odds-after")).to_contain_text("13/18")
    expect(page).to_have_title(f"{MARKUP} · hackdsl")
    expect(page.get_by_label("Players may ask for hints")).to_be_checked()
    expect(page.get_by_text("Bots: 1")).to_be_visible()
    get_editor(page).press("Control+End")
    page.keyboard.insert_text("# Edited.")
    page.get_by_label("A house rule for").select_option("crack-hack-smack")
    expect(get_editor(page)).to_contain_text("crack-hack-smack")
    page.get_by_label("A house rule for").select_option("vault")
    expect(get_editor(page)).to_contain_text("# Edited.")
    get_link(page, "Manual").first.click()
    expect(page.locator("article h1")).to_contain_text("Tutorial")
    page.goto(share_url)
    expect(get_editor(page)).to_contain_text("# Edited.")
    page.goto(share_url[:-9])
    expect(page.locator("#alert")).to_contain_text("cut short")


def stop_slow_calculation(page):
    get_link(page, "Dice").click()
    expect(page.locator(".headline")).to_have_text("7 on average")
    page.get_by_label("Dice", exact=True).fill(SLOW_EXPRESSION)
    expect(page.locator("#working progress")).to_have_attribute("value", re.compile(r"0\.\d"))
    get_button(page, "Stop").click()
    expect(page.locator(".alert")).to_contain_text("stopped")


def accept_newer_version(page):
    """The site has been rebuilt with one more ruleset."""
    page.goto(page.url.partition("#")[0])
    expect(page.locator("#status")).to_contain_text("There is a newer version")
    # Until the visitor agrees, the cached version is served whole.
    expect(page.locator(".shelf").first).to_contain_text("The vault dial")
    expect(page.locator(".shelf").first).not_to_contain_text("Duel")
    get_button(page, "Reload").click()
    expect(page.locator(".shelf").first).to_contain_text("Duel")
    expect(page.locator("#games li")).to_have_count(1)
    expect(page.locator("#status")).to_be_empty()
    assert len(page.evaluate("caches.keys()")) == 1


@pytest.mark.exhaustive
def test_a_visit(environment, certificate, page_opener, tmp_path):  # noqa: F811
    site = tmp_path / "club" / "site"
    run_hackdsl("site", VAULT, "--out", site, env=environment)
    save = tmp_path / "save.json"
    run_hackdsl("play", VAULT, "--faces", 4, "--set", "tries=3", "--save", save, input="guess 1\n")
    with serve_over_https(tmp_path, certificate) as (host, paths):
        page = page_opener(f"{host}/club/site/#ruleset=vault")
        expect(page.locator("#odds")).to_contain_text("19/24")
        share_a_variant(page)
        get_link(page, "Lobby").click()
        with page.expect_file_chooser() as chooser:
            get_button(page, "Resume a save").click()
        chooser.value.set_files(save)
        expect(get_var_value(page, "tries")).to_have_text("2")
        expect(get_var_value(page, "notch")).to_have_count(0)
        page.locator("#moves").get_by_role("button", name="2", exact=True).click()
        expect(get_var_value(page, "tries")).to_have_text("1")
        page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        run_hackdsl("site", VAULT, DUEL, "--out", site, env=environment)
        table_url = page.url
        accept_newer_version(page)
        page.goto(table_url)
    assert [path for path in paths if not path.startswith("/club/site/")] == []
    # The server has stopped, so the remaining steps run offline.
    page.reload()
    expect(get_var_value(page, "tries")).to_have_text("1")
    page.locator("#view-as").select_option("gm")
    with page.expect_download() as download:
        get_button(page, "Download save").click()
    download.value.save_as(save := tmp_path / "downloaded.json")
    output = run_hackdsl("play", "--save", save, "--json", input="guess 4\n")
    assert json.loads(output.splitlines()[-1])["outcome"] == "opened"
    get_link(page, "Lobby").click()
    get_link(page, "Workbench").click()
    expect(page.locator(".games a")).to_have_text([MARKUP, "My own"])
    stop_slow_calculation(page)


FORMAT_ODDS = """async () => {
  const { formatMetric, getMetric } = await import("../static/js/metrics.js");
  return [
    { exact: true, win: "999999/1000000" },
    { win: "0.66666", qualifiers: { win: "at least" } },
    { win: "0.33333", qualifiers: { win: "at most" } },
  ].map((odds) => formatMetric(odds, getMetric({})));
}"""
START_FROM_BYTES = """async () => {
  globalThis.process = { versions: { node: "22.0.0", electron: "33.0.0" }, type: "renderer" };
  const files = {};
  for (const name of await (await fetch("../hackdsl-site.json")).json())
    if (name.startsWith("runtime/"))
      files[name.slice(8)] = await (await fetch(`../${name}`)).arrayBuffer();
  const { roll, useRuntime } = await import("./index.js");
  useRuntime(files);
  return (await roll("3d1")).total;
}"""


def test_a_game_is_embedded_in_another_origin(environment, certificate, browser, tmp_path):
    run_hackdsl("site", VAULT, "--out", site := tmp_path / "site", env=environment)
    with (
        serve_over_https(site, certificate) as (site_origin, _),
        serve_over_https(tmp_path, certificate) as (blog_origin, _),
        browser.new_page(ignore_https_errors=True) as page,
    ):
        (tmp_path / "post.html").write_text(
            f'<script src="{site_origin}/embed/element.js"></script>'
            f'<hackdsl-game><script type="text/yaml">hackdsl: 1\nextends: vault\n'
            f"title: {MARKUP}</script></hackdsl-game>"
        )
        page.goto(f"{blog_origin}/post.html")
        frame = page.frame_locator("hackdsl-game iframe")
        expect(frame.locator("h1")).to_have_text(MARKUP, timeout=30_000)
        expect(frame.locator("#odds")).to_contain_text("best play: 79.2%", timeout=30_000)
        get_button(frame, "guess 1").click()
        expect(frame.locator("#log")).to_contain_text("guess 1")
        page.goto(f"{site_origin}/embed/frame.css")
        assert page.evaluate(FORMAT_ODDS) == [">99.9%", "at least 66.6%", "at most 33.4%"]
        assert page.evaluate(START_FROM_BYTES) == 3
