"""The pages' operations, as synchronous functions over JSON data.

Nothing here imports a web library, threads or processes, so it also runs in a browser.
"""
