"""Time moves at many tables at once: `python -m tests.benchmarks.server`.

It starts its own server on loopback. Every seat and GM follows their game's stream, and each table
moves about once a second, far faster than people do. A move is timed from sending the request to
reading the whole answer. Memory is read from /proc, so it is reported only on Linux.
"""

import argparse
import asyncio
import json
import random
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tests.web.support import Server

MAX_P95_MILLISECONDS = 50
MAX_MEGABYTES = 300
TIMEOUT_SECONDS = 600


class Connection:
    """A minimal HTTP client. A full client would use more CPU than the server does."""

    @classmethod
    async def connect(cls, port):
        self = cls()
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", port, limit=1 << 22)
        return self

    async def send_request(self, path, token, body=None):
        """Send a request, and return True if it was accepted or False if it was stale."""
        data = json.dumps(body) if body else ""
        self.writer.write(
            f"{'POST' if body else 'GET'} /api/{path} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            f"Authorization: Bearer {token}\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(data)}\r\n\r\n{data}".encode()
        )
        head = await self.reader.readuntil(b"\r\n\r\n")
        length = re.search(rb"content-length: (\d+)", head)
        response_body = await self.reader.readexactly(int(length[1])) if length else b""
        status = int(head.split()[1])
        if status not in (200, 409):
            raise SystemExit(f"{path} was refused: {response_body}")
        return status == 200

    async def read_next_state(self):
        await self.reader.readuntil(b"data: ")
        return await self.reader.readline()


class TableClient:
    """Plays like the web client, from the latest state on each seat's stream."""

    def __init__(self, port, tokens, seed):
        self.port, self.tokens, self.rng = port, tokens, random.Random(seed)
        self.latest_states, self.listeners, self.last_used_state = {}, [], None

    async def open_streams(self):
        for seat, token in self.tokens.items():
            stream = await Connection.connect(self.port)
            await stream.send_request("table/events", token)
            self.latest_states[seat] = await stream.read_next_state()
            self.listeners.append(asyncio.create_task(self.consume_stream(seat, stream)))

    async def consume_stream(self, seat, stream):
        while True:
            self.latest_states[seat] = await stream.read_next_state()

    def build_request(self):
        """Build a request for a random move, or for the GM's undo if the game has ended."""
        view = json.loads(self.latest_states["gm"])["view"]
        seat = view["to_move"] or "gm"
        body = {"seen": json.loads(self.latest_states[seat])["seen"]}
        if view["outcome"]:
            return "table/undo", self.tokens[seat], body
        move = self.rng.choice(view["moves"])
        values = (arg.get("options") or arg.get("range") or arg["formula"] for arg in move["args"])
        text = " ".join([move["name"], *(str(self.rng.choice(choices)) for choices in values)])
        return "table/moves", self.tokens[seat], body | {"move": text}

    async def play_moves(self, move_count, pause):
        """Return each move's latency in seconds, including any wait for a lagging stream."""
        await asyncio.sleep(self.rng.uniform(0, pause))
        connection, seconds = await Connection.connect(self.port), []
        for _ in range(move_count):
            start_time = time.perf_counter()
            while not await self.try_move(connection):
                await asyncio.sleep(0.05)
            seconds.append(time.perf_counter() - start_time)
            await asyncio.sleep(self.rng.uniform(pause / 2, pause * 3 / 2))
        return seconds

    async def try_move(self, connection):
        state = self.latest_states["gm"]
        # The server deduplicates a second request from the same state.
        if state is self.last_used_state or not await connection.send_request(
            *self.build_request()
        ):
            return False
        self.last_used_state = state
        return True


async def measure_latencies(port, seats, move_count, pause):
    tables = [TableClient(port, tokens, seed) for seed, tokens in enumerate(seats)]
    for table in tables:
        await table.open_streams()
    start_time = time.perf_counter()
    games = await asyncio.gather(*(table.play_moves(move_count, pause) for table in tables))
    seconds = [latency for game in games for latency in game]
    print(f"{len(tables)} tables, {sum(len(table.listeners) for table in tables)} streams")
    print(
        f"{len(seconds):,} moves, {len(seconds) / (time.perf_counter() - start_time):.0f} a second"
    )
    return seconds


def read_peak_megabytes(pid):
    status = Path(f"/proc/{pid}/status")
    return int(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1]) / 1000 if status.exists() else 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=200, choices=range(1, 301), metavar="N")
    parser.add_argument("--moves", type=int, default=30, choices=range(2, 301), metavar="N")
    parser.add_argument("--pause", type=float, default=1.0, help="seconds between a table's moves")
    parser.add_argument("--ruleset", default="slicing")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory, Server(Path(directory, "games.db")) as server:
        tables = [server.start(args.ruleset, seed=n).summary["tokens"] for n in range(args.tables)]
        work = measure_latencies(server.port, tables, args.moves, args.pause)
        seconds = asyncio.run(asyncio.wait_for(work, TIMEOUT_SECONDS))
        megabytes = read_peak_megabytes(server.process.pid)
    percentiles = statistics.quantiles([1000 * latency for latency in seconds], n=100)
    print(
        f"a move: median {percentiles[49]:.1f} ms, p95 {percentiles[94]:.1f} "
        f"ms, p99 {percentiles[98]:.1f} ms"
    )
    if megabytes:
        print(f"the server's peak memory: {megabytes:.0f} MB")
    sys.exit(percentiles[94] > MAX_P95_MILLISECONDS or megabytes > MAX_MEGABYTES)


if __name__ == "__main__":
    main()
