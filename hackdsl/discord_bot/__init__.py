"""A Discord front-end. It plays and solves only through the public API."""
