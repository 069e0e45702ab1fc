"""The cache that the site's engine starts with, as a page has no disk to keep one on."""

import pkgutil
from collections.abc import Iterator
from importlib import import_module

from hackdsl import analysis, solver
from hackdsl.util.disk_cache import BUNDLE_FINGERPRINT, pack_entry
from hackdsl.wasm.language import LINKAGES
from hackdsl.wasm.translation import get_translation_path, load_translation


def iter_cache_entries() -> Iterator[tuple[str, bytes]]:
    """Yield the file name and the content of each routine's translation."""
    for package in (solver, analysis):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if "routines" in module.name:
                import_module(module.name)
    for declaration, linkage in list(LINKAGES.items()):
        if linkage.kind not in ("intrinsic", "constant"):
            entry = pack_entry(BUNDLE_FINGERPRINT, load_translation(declaration))
            yield get_translation_path(declaration).name, entry
