"""An imported file stays where it is, and a pointer replaces its import."""

from functools import partial

from promptlint.advice.editable import name_refusal
from promptlint.agents import AGENTS
from promptlint.extract.bundle import Bundle
from promptlint.extract.destinations.base import Placement, Site
from promptlint.extract.destinations.folders import git_accepts, is_free, names_for, real_folder
from promptlint.extract.destinations.scoped_rule import readers_in_use, rule_forms, rule_header
from promptlint.extract.markdown.imports import check_no_secret, unimported, unimported_from_afar
from promptlint.extract.workspace import CannotMove
from promptlint.tree import Tree, join
from promptlint.tree.secrets import is_secret


def place(site: Site, bundle: Bundle) -> Placement | None:
    path, readers = bundle.first.path, site.readers
    pieces = [reading.piece for reading in readers.all]
    nested = {piece.path: piece for piece in pieces if path in piece.via and piece.path != path}
    for each in (path, *nested):
        _check_can_point_to(readers.tree, each)
    for piece in () if bundle.is_explicit else nested.values():
        if any(part.advice != "move" for part in piece.sections if part.parent is None):
            raise CannotMove(f"it imports {piece.path}, which may have to stay")
    paths = [path, *nested]
    on_the_way = {importer for reading in readers.of(path) for importer in reading.piece.via}
    others = dict.fromkeys(piece.path for piece in pieces if piece.path not in paths)
    importers = [other for other in others if other in on_the_way or not _bystanders(site, bundle, other)]
    pointer = bundle.label.pointer(*paths)
    edit = partial(unimported, paths=paths, importers=importers, pointer=pointer)
    if route := _route_past_bystanders(site, bundle):
        edit = partial(unimported_from_afar, paths=paths, importer=route[-1], holder=route[0], pointer=pointer)
    edit(readers.workspace)  # raises if an importer may not be edited
    files = _write_reminder(site, bundle, pointer) if bundle.move.to == "rule" else {}
    return Placement(path, pointer=pointer, files=files, edit=edit, note="a pointer replaces its import")


def _route_past_bystanders(site: Site, bundle: Bundle) -> tuple[str, ...]:
    """The files that lead to the import, if a pointer in the last would cost an agent that does not follow imports."""
    routes = {reading.piece.via for reading in site.readers.of(bundle.first.path) if reading.piece.via}
    for route in sorted(routes):
        if not (paying := _bystanders(site, bundle, route[-1])):
            continue
        if len(routes) == 1 and not _bystanders(site, bundle, route[0]):
            return route
        if not bundle.is_explicit:
            raise CannotMove(f"a pointer in {route[-1]} would raise the total of {AGENTS[paying[0]].title}")
    return ()


def _bystanders(site: Site, bundle: Bundle, importer: str) -> list[str]:
    """The agents that load a file but not what it imports, and whose total must not grow."""
    return sorted(site.spared & site.readers.always_loading(importer).keys() - bundle.readers)


def _check_can_point_to(tree: Tree, path: str) -> None:
    if is_secret(path):
        raise CannotMove(f"it loads {path}, a file of secrets; remove that import first")
    if refusal := name_refusal(path):
        raise CannotMove(refusal)
    check_no_secret(tree, path, tree.excerpt(path)[0])


def _write_reminder(site: Site, bundle: Bundle, pointer: str) -> dict[str, str]:
    """A scoped rule that repeats the pointer. It cannot import the file, which would then load at the start again."""
    for form in rule_forms(site, bundle, readers_in_use(site, bundle)):
        if folder := real_folder(site.readers.tree, join(bundle.project, form.folder)):
            name = next(name + form.ending for name in names_for(bundle) if is_free(site, folder, name + form.ending))
            if git_accepts(site, bundle, folder, [join(folder, name)]):
                return {join(folder, name): f"{rule_header(bundle, form)}{pointer}\n"}
    return {}
