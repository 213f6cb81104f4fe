"""Finds the file that an import or a literal path means."""

import posixpath
import re

from promptlint.apps.files import Files
from promptlint.apps.paths import SCRIPT_SUFFIXES, is_agents_own, shared_folders
from promptlint.tree import inside

ROOT = "\0root"  # starts a path that is built from the importing file's own


def python_module(files: Files, importer: str, module: str) -> str | None:
    name = module.lstrip(".")
    stem, dots = name.replace(".", "/"), len(module) - len(name)
    if dots:
        stem = posixpath.normpath(posixpath.join(posixpath.dirname(importer), "../" * (dots - 1), stem))
        return files.real(f"{stem}.py") or files.real(f"{stem}/__init__.py")
    found = []
    for suffix in (f"{stem}.py", f"{stem}/__init__.py"):
        for path in files.ending(suffix):
            base = path.removesuffix(suffix)
            is_importable = inside(importer, base[:-1]) or not files.real(f"{base}__init__.py")
            # A lone module is on the path only of the scripts beside it; a package can be installed.
            if path != importer and is_importable and ("/" in suffix or importer.startswith(base.removesuffix("src/"))):
                found.append(path)
    return _nearest(files, importer, found)


def script_module(files: Files, importer: str, module: str) -> str | None:
    """Relative imports, and the aliases that projects give their source folder: `@/`, `~/`, `#` and `src/`."""
    path = module.partition("?")[0]
    stem = re.sub(r"\.[cm]?jsx?$", "", path)  # TypeScript imports name the compiled file
    names = [path, *(stem + index + suffix for index in ("", "/index") for suffix in SCRIPT_SUFFIXES)]
    if path.startswith("."):
        found = (files.real(posixpath.normpath(posixpath.join(posixpath.dirname(importer), name))) for name in names)
    elif alias := re.match(r"[@~#$]/|[#$]|(?=src/)", path):
        found = (_nearest(files, importer, files.ending(name[alias.end() :])) for name in names)
    else:
        return None
    return next(filter(None, found), None)


def data_file(files: Files, reader: str, path: str, *, partial: bool) -> str | None:
    """A relative path, or one whose start is unknown, means the nearest file that ends in it."""
    if path.startswith(ROOT):
        found = None if partial else files.real(posixpath.normpath(f".{path.removeprefix(ROOT)}"))
    elif path.startswith("/") and not partial:
        return None
    else:
        found = _nearest(files, reader, files.ending(re.sub(r"^(\.*/)+", "", posixpath.normpath(path))))
    return None if found is None or is_agents_own(found) else found


def _nearest(files: Files, importer: str, paths: list[str]) -> str | None:
    nearest = max(paths, key=lambda path: (shared_folders(path, importer), -path.count("/")), default=None)
    return nearest and files.real(nearest)
