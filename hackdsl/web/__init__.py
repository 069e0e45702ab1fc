"""The web table and its HTTP API."""
