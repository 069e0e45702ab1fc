"""The pages' files and their content security policy, for the server and the static site."""

from pathlib import Path

STATIC_DIRECTORY = Path(__file__).with_name("static")
CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'"
)
