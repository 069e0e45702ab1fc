"""Servers that the web tests share."""

import pytest

from tests.web.support import RACE, VAULT, WEB_TESTS_DIRECTORY, Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(
        tmp_path_factory.mktemp("web") / "games.db", VAULT, RACE, WEB_TESTS_DIRECTORY
    ) as instance:
        yield instance


@pytest.fixture(scope="session")
def open_server(tmp_path_factory):
    """A server configured as if behind a proxy: its links name another host, but it listens only on
    loopback.
    """
    database = tmp_path_factory.mktemp("web") / "games.db"
    with Server(
        database,
        VAULT,
        "--url",
        "https://table.example",
        "--allow-origin",
        "HTTPS://Foundry.example:443/",
    ) as instance:
        yield instance
