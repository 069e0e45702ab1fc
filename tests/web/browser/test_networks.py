"""Other browsers and network configurations."""

import os
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.web.browser.support import PHONE, find_node_module, find_program, get_button
from tests.web.support import STAKEOUT, Server, find_free_port, wait_until

# Only the proxy configuration that docs/web.md requires: nothing is specific to event streams.
NGINX_CONFIG = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{
  access_log off; client_body_temp_path body; proxy_temp_path proxy;
  fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
  server {{
    listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
    location / {{ proxy_pass http://127.0.0.1:{server}; }}
  }}
}}
"""
OPENSSL_ARGUMENTS = (
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=127.0.0.1"
    " -keyout key.pem -out cert.pem"
)


def create_invitation(gm):
    """Start a game from the GM's page, and return the spy's link."""
    gm.locator(".shelf").get_by_text("Stakeout", exact=True).click()
    get_button(gm, "Start the game").click()
    get_button(gm, "Invite").click()
    address = gm.get_by_label("Link for spy").input_value()
    get_button(gm, "Done").click()
    return address


def assert_moves_are_synchronised(gm, spy):
    expect(spy.locator("#prompt")).to_have_text("Waiting…")
    get_button(gm, "Settle").click()
    get_button(spy, "Wait").tap()
    expect(gm.locator("#log .move b")).to_have_text(["settle", "wait"])


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


@contextmanager
def run_https_proxy(directory, port, server):
    nginx = find_program("nginx", "/usr/sbin/nginx")
    openssl = [find_program("openssl"), *OPENSSL_ARGUMENTS.split()]
    subprocess.run(openssl, cwd=directory, check=True, capture_output=True)
    (directory / "nginx.conf").write_text(NGINX_CONFIG.format(port=port, server=server))
    with subprocess.Popen([nginx, "-p", directory, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_until(lambda: is_listening(port))
            yield
        finally:
            process.terminate()


def test_behind_an_https_proxy(tmp_path, page_opener):
    url = f"https://127.0.0.1:{(port := find_free_port())}"
    with (
        Server(tmp_path / "games.db", STAKEOUT, "--url", url) as server,
        run_https_proxy(tmp_path, port, server.port),
    ):
        gm = page_opener(f"{url}/#key={server.key}", ignore_https_errors=True)
        address = create_invitation(gm)
        assert address.startswith(f"{url}/table#")
        assert_moves_are_synchronised(gm, page_opener(address, ignore_https_errors=True, **PHONE))


def test_listening_on_every_address(tmp_path, page_opener):
    with Server(tmp_path / "games.db", STAKEOUT, "--host", "0.0.0.0") as server:
        gm = page_opener(server.link)
        address = urlsplit(create_invitation(gm))
        # The link names the address that the server printed. The test stays on loopback.
        assert f"link: http://{address.netloc}/" in server.output
        assert address.hostname != "0.0.0.0"
        assert_moves_are_synchronised(
            gm, page_opener(f"{server.url}/table#{address.fragment}", **PHONE)
        )


def test_an_allowed_sites_page_follows_a_game(tmp_path, browser, server):
    """The other origin is the shared server's manual page, with its content policy bypassed."""
    with Server(tmp_path / "games.db", STAKEOUT, "--allow-origin", server.url) as other:
        token, page = other.start("stakeout").tokens["spy"], browser.new_page(bypass_csp=True)
        page.goto(server.get_page_url(page="manual"))
        first = page.evaluate(
            """async ([url, token]) => {
              const { body } = await fetch(url, { headers: { Authorization: `Bearer ${token}` } });
              return (await body.pipeThrough(new TextDecoderStream()).getReader().read()).value;
            }""",
            [f"{other.url}/api/table/events", token],
        )
        page.close()
    assert '"seat":"spy"' in first


@pytest.mark.exhaustive
def test_in_firefox(server):
    firefox, puppeteer = find_program("firefox", "firefox-esr"), find_node_module("puppeteer-core")
    script = Path(__file__).with_name("firefox.mjs")
    process = subprocess.run(
        [find_program("node"), script, firefox, server.link],
        env=os.environ | {"NODE_PATH": str(puppeteer.parent)},
        capture_output=True,
        text=True,
    )
    # With one try, forcing is best: 2d6 + 2 reaches 9 in 21 of 36 rolls.
    expected = ["exactly 19/24", "skil", "exactly 7/12", "Jammed", "Jammed"]
    assert process.stdout.splitlines() == expected, process.stderr
