"""A stand-in for Discord's HTTP API and gateway, on loopback. It enforces the message limits."""

import asyncio
import itertools
import json
import re
from contextlib import asynccontextmanager
from typing import NamedTuple

import discord
import yarl
from aiohttp import web

EPHEMERAL_FLAG = 64
CHANNEL_ID = "500"
BOT_USER = {"id": "1", "username": "hackdsl", "discriminator": "0", "avatar": None}
MESSAGE = {"id": "2", "channel_id": CHANNEL_ID, "type": 0, "content": "", "author": BOT_USER}
APPLICATION = {
    "id": "1", "name": "hackdsl", "description": "", "icon": None, "bot_public": False,
    "bot_require_code_grant": False, "owner": BOT_USER, "verify_key": "",
}  # fmt: skip


class Message(NamedTuple):
    content: str
    is_ephemeral: bool
    components: list

    @property
    def text(self):
        return re.sub(r"\\(.)", r"\1", self.content)

    @property
    def choices(self):
        """Component IDs by label, for buttons and for the options of menus."""
        items = [item for parent in self.components for item in parent.get("options", [parent])]
        return {item["label"]: item.get("value") or item["custom_id"] for item in items}


def parse_message(payload, flags):
    rows = [row["components"] for row in payload.get("components", [])]
    components = list(itertools.chain(*rows))
    assert 0 < len(payload["content"]) <= 2000
    assert payload["allowed_mentions"] == {"parse": []}
    assert len(rows) <= 5 and all(len(row) <= 5 for row in rows)
    assert all(len(item.get("options", [])) <= 25 for item in components)
    assert all(len(item["custom_id"]) <= 100 for item in components)
    return Message(payload["content"], bool(flags & EPHEMERAL_FLAG), components)


class StandIn:
    def __init__(self):
        self.commands, self.requests = [], []
        self.ids = itertools.count(1000)

    async def handle_request(self, request):
        if request.path == "/gateway":
            return await self.serve_gateway(request)
        payload = await request.json() if request.can_read_body else None
        if request.path == "/api/users/@me":
            body = BOT_USER
        elif request.path.endswith("/applications/@me"):
            body = APPLICATION
        elif request.path.endswith("/commands"):
            self.commands, body = payload, []
        else:
            self.requests.append((request.method, payload))
            body = {"interaction": {"id": "3"}} if request.path.endswith("/callback") else MESSAGE
        # discord.py compares the whole Content-Type, so it must have no charset.
        return web.Response(body=json.dumps(body).encode(), content_type="application/json")

    async def serve_gateway(self, request):
        self.socket = socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 45000}})
        async for frame in socket:
            if frame.json()["op"] == 2:
                session = {"session_id": "s", "resume_gateway_url": str(request.url)}
                await self.dispatch("READY", {"user": BOT_USER, "guilds": [], **session})
        return socket

    async def dispatch(self, name, data):
        await self.socket.send_json({"op": 0, "t": name, "s": next(self.ids), "d": data})

    async def interact(self, user_id, interaction_type, data):
        """Send an interaction, and return the messages with which the bot answers."""
        self.requests.clear()
        self.responded = asyncio.Event()
        interaction = {
            "id": str(next(self.ids)), "type": interaction_type, "token": "t", "version": 1,
            "application_id": "1", "attachment_size_limit": 0, "data": data,
            "channel": {"id": CHANNEL_ID, "type": 1},
            "user": BOT_USER | {"id": str(user_id), "username": f"user{user_id}"},
        }  # fmt: skip
        await self.dispatch("INTERACTION_CREATE", interaction)
        await asyncio.wait_for(self.responded.wait(), 30)
        (_, deferral), (method, original), *follow_ups = self.requests
        assert (deferral["type"], method) == (5, "PATCH")
        return [
            parse_message(original, deferral.get("data", {}).get("flags", 0)),
            *(parse_message(payload, payload.get("flags", 0)) for _, payload in follow_ups),
        ]

    async def run_command(self, user_id, name, **values):
        (command,) = [command for command in self.commands if command["name"] == name]
        types = {option["name"]: option["type"] for option in command["options"]}
        options = [{"name": key, "type": types[key], "value": values[key]} for key in values]
        data = {"id": "4", "name": name, "type": 1, "options": options}
        return await self.interact(user_id, 2, data)

    async def click(self, user_id, message, label):
        data = {"component_type": 2, "custom_id": message.choices[label]}
        if "options" in message.components[0]:
            data = {"component_type": 3, "custom_id": "0", "values": [message.choices[label]]}
        return await self.interact(user_id, 3, data)


@asynccontextmanager
async def connect_client(create_client, monkeypatch):
    """Run the client against a new stand-in, and yield the stand-in."""
    stand_in, application = StandIn(), web.Application()
    application.router.add_route("*", "/{path:.*}", stand_in.handle_request)
    runner = web.AppRunner(application)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    host = f"127.0.0.1:{runner.addresses[0][1]}"
    monkeypatch.setattr(discord.http.Route, "BASE", f"http://{host}/api")
    gateway = yarl.URL(f"ws://{host}/gateway")
    monkeypatch.setattr(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", gateway)
    client, connected = create_client(lambda: stand_in.responded.set()), asyncio.Event()

    @client.event
    async def on_connect():
        connected.set()

    try:
        async with client:
            await client.login("token")
            task = asyncio.create_task(client.connect(reconnect=False))
            await asyncio.wait_for(connected.wait(), 10)
            yield stand_in
        await task
    finally:
        await runner.cleanup()
