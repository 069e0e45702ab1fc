"""The `play` command: a session maps requests to events; a console reads requests and
shows events."""
