"""Write the static site: the web table's pages, the runtime and the rulesets."""

import json
from collections.abc import Iterable
from pathlib import Path

from hackdsl import InputError
from hackdsl.site.runtime import Files, compute_digest, read_directory, write_directory
from hackdsl.web.pages import CONTENT_SECURITY_POLICY, STATIC_DIRECTORY
from hackdsl.web.service.catalogue import Catalogue

_MODULE_DIRECTORY = Path(__file__).parent
_NPM_DIRECTORY = _MODULE_DIRECTORY.parent / "npm"
# Lists every other file, for the service worker and for the next build.
_MANIFEST = "hackdsl-site.json"
_SERVICE_WORKER = "service-worker.js"
_HEAD_META_TAGS = f"""\
  <meta http-equiv="Content-Security-Policy" content="{CONTENT_SECURITY_POLICY}">
  <meta name="referrer" content="no-referrer">
"""
_HEAD_ASSET_TAGS = """\
  <link rel="stylesheet" href="static/css/site.css">
  <script type="module" src="static/js/site/status.js"></script>
"""


def build_pages(paths: Iterable[str]) -> dict[str, bytes]:
    """Return every file except the runtime. Raises HackdslError if a ruleset is invalid."""
    catalogue = Catalogue(paths)
    listing = catalogue.get_listing()
    if listing.errors:
        raise listing.combine_errors()
    # Merge each ruleset, so that it is self-contained and no local path is published.
    texts = {
        name: catalogue.load(name).merged(origins=False) for name in catalogue.find_local_files()
    }
    notes = [note.to_json() | {"file": Path(note.to_json()["file"]).name} for note in listing.notes]
    catalogue_data = {"offers": listing.entries, "notes": notes, "texts": texts}
    files = read_directory(STATIC_DIRECTORY, prefix="static/")
    page = (
        files.pop("static/index.html").decode().replace("  <title>", f"{_HEAD_META_TAGS}  <title>")
    )
    page = page.replace("</head>", f"{_HEAD_ASSET_TAGS}</head>")
    return (
        files
        | read_directory(_MODULE_DIRECTORY / "static", prefix="static/")
        | read_directory(_MODULE_DIRECTORY / "embed", prefix="embed/")
        # The embedded game runs on the JavaScript package.
        | {f"embed/{path.name}": path.read_bytes() for path in sorted(_NPM_DIRECTORY.glob("*.js"))}
        | {
            "index.html": page.encode(),
            "rulesets.json": json.dumps(catalogue_data).encode(),
        }
    )


def list_previous_build_files(output_directory: Path) -> list[Path]:
    """Return the files of the previous build. Raises InputError if there is other content."""
    try:
        if not output_directory.exists() or all(
            path.name.startswith(".") for path in output_directory.iterdir()
        ):
            return []
        manifest_paths = {
            output_directory / name
            for name in json.loads((output_directory / _MANIFEST).read_bytes())
        }
    except (OSError, ValueError, TypeError):
        message = f"{output_directory} is not an empty folder or a site, and was left as it is"
        raise InputError("exists", message, hint="name a new folder with --out") from None
    return [
        path for path in output_directory.rglob("*") if path in manifest_paths and path.is_file()
    ]


def write_site(output_directory: Path, pages: Files, runtime: Files) -> Files:
    files = {**pages, **{f"runtime/{name}": content for name, content in runtime.items()}}
    # A browser installs the new site when the service worker's text changes.
    worker = (
        (_MODULE_DIRECTORY / _SERVICE_WORKER)
        .read_text("utf-8")
        .replace("$VERSION", compute_digest(files))
    )
    files = {_MANIFEST: json.dumps(list(files)).encode(), **files, _SERVICE_WORKER: worker.encode()}
    try:
        for path in list_previous_build_files(output_directory):
            path.unlink()
        # `.nojekyll` stops GitHub Pages from rebuilding the site.
        write_directory(output_directory, files | {".nojekyll": b""})
    except OSError as error:
        raise InputError(
            "unwritable", f"{output_directory} cannot be written: {error.strerror}"
        ) from None
    return files
