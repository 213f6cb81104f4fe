"""Finds the file that an import or a literal path means."""

import posixpath
import re
from collections.abc import Iterator

from promptlint.apps.files import Files
from promptlint.apps.screen.paths import SCRIPT_SETTINGS, SCRIPT_SUFFIXES, is_agents_own, shared_folders
from promptlint.tree import folders_down_to, inside, join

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
    """Relative imports, the usual aliases of a source folder, those of `tsconfig.json`, and a workspace's packages."""
    path, folder = module.partition("?")[0], posixpath.dirname(importer)
    if alias := re.match(r"[@~#$]/|[#$]|(?=src/)", path):
        found = (_nearest(files, importer, files.ending(name)) for name in _spellings(path[alias.end() :]))
    else:
        stems = [posixpath.join(folder, path)] if path.startswith(".") else _aliased(files, folder, path)
        found = (files.real(name) for stem in stems for name in _spellings(posixpath.normpath(stem)) if files.has(name))
    return next(filter(None, found), None)


def _spellings(path: str) -> list[str]:
    stem = re.sub(r"\.[cm]?jsx?$", "", path)  # TypeScript imports name the compiled file
    return [path, *(stem + index + suffix for index in ("", "/index") for suffix in SCRIPT_SUFFIXES)]


def _aliased(files: Files, folder: str, module: str) -> Iterator[str]:
    """Where a module that is not relative may be. The settings allow comments, so they are searched, not parsed."""
    for settings in filter(
        files.has, (join(up, name) for up in reversed(folders_down_to(folder)) for name in SCRIPT_SETTINGS)
    ):
        text = files.text(settings)
        urls = re.findall(r'"baseUrl"\s*:\s*"([^"]*)"', text)
        base = posixpath.join(posixpath.dirname(settings), *urls[:1])
        for alias, star, target in re.findall(r'"([^"*\n]*+)(\*?)"\s*:\s*\[\s*"([^"]+)"', text.partition('"paths"')[2]):
            if module == alias or (star and module.startswith(alias)):
                yield posixpath.join(base, target.replace("*", module[len(alias) :]))
        if urls and "/" in module and module[0] != "@":
            yield posixpath.join(base, module)
    if package := re.fullmatch(r"(@[^/]+/([^/]+))(.*)", module):
        for manifest in files.ending(f"{package[2]}/package.json"):
            if re.search(rf'"name"\s*:\s*"{re.escape(package[1])}"', files.text(manifest)):
                yield from (posixpath.dirname(manifest) + inner + package[3] for inner in ("/src", ""))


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
