"""A whole rule stays where it is, and its frontmatter says when it loads: by path, or when the model picks it."""

import posixpath
from functools import partial

from promptlint.agents import AGENTS
from promptlint.agents.shared.rule_form import RuleForm
from promptlint.extract.bundle import Bundle
from promptlint.extract.destinations.base import Placement, Site
from promptlint.extract.globs import from_project
from promptlint.extract.markdown.frontmatter import Entries, quoted, scoping_entries, with_entries
from promptlint.extract.markdown.imports import unimported
from promptlint.extract.section import SectionToMove
from promptlint.extract.workspace import AlreadyMoved, CannotMove, Workspace
from promptlint.text.frontmatter import find_frontmatter, find_misplaced_frontmatter, read_by_line


def place(site: Site, bundle: Bundle) -> Placement | None:
    if not bundle.is_whole_file or _gets_a_new_name(bundle):
        return None
    texts = {}
    formless = [twin for twin in bundle.twins if bundle.move.to == "rule" and not _forms_of(site, twin)]
    for rule in (each for each in bundle.leaving if each not in formless):
        forms = _forms_of(site, rule)
        if not forms or rule.is_tied_to_its_file or find_misplaced_frontmatter(rule.cut.text):
            return None
        if bundle.move.to == "rule":
            texts[rule] = _scoped(bundle, rule, forms)
        else:
            texts[rule] = _described(bundle, rule, forms[0]) if len(forms) == 1 else ""
    if not all(texts.values()):
        return None
    if all(text == rule.cut.text for rule, text in texts.items()) and not _importers(site, bundle.first):
        raise AlreadyMoved
    edit = partial(_edit, site, bundle, texts)
    if bundle.move.to == "rule":
        placement = Placement(bundle.first.path, edit=edit, loaded_by=set(bundle.first.costs), note="scoped in place")
        pointer = bundle.label.pointer(placement.file) if formless else ""
        return placement._replace(twins_to_cut=formless, pointer=pointer)
    note = "it now loads when its description fits the task"
    description = read_by_line(find_frontmatter(texts[bundle.first])).text("description")
    return Placement(bundle.first.path, edit=edit, listed=description, note=note)


def _gets_a_new_name(bundle: Bundle) -> bool:
    own_name = posixpath.basename(bundle.first.path).partition(".")[0].lower()
    return bool(bundle.move.name) and (bundle.move.to != "rule" or bundle.move.name != own_name)


def _forms_of(site: Site, rule: SectionToMove) -> list[RuleForm]:
    """The form that the file is in, if all its readers take that; or each one's own, if they link to it."""
    options = [AGENTS[name].rule_forms for name in rule.costs]
    held = (form for forms in options for form in forms if form.holds(rule.path))
    if shared := [form for form in held if all(form in forms for forms in options)]:
        return shared[:1]
    are_rules = all(reading.piece.kind == "rule" for reading in site.readers.of(rule.path))
    return [forms[0] for forms in options] if are_rules and all(options) else []


def _scoped(bundle: Bundle, rule: SectionToMove, forms: list[RuleForm]) -> str:
    globs = from_project(bundle.scope.globs, bundle.project)
    entries = {key: value for form in forms for key, value in scoping_entries(form, globs).items()}
    return with_entries(rule.cut.text, entries)


def _described(bundle: Bundle, rule: SectionToMove, form: RuleForm) -> str:
    """Empty if the agent has no such form, or if a part of the rule must go on loading on every request."""
    if not form.when_described or rule.kept:
        return ""
    front = read_by_line(find_frontmatter(rule.cut.text))
    globs = [glob for glob in front.patterns(form.paths_key) if glob.strip("*/.")]
    if globs and not bundle.is_explicit:
        raise CannotMove(f"its own {form.paths_key} fit no file here; correct or remove them first")
    entries: Entries = form.when_described
    if bundle.move.description or not front.text("description"):
        entries = {"description": quoted(bundle.label.description), **entries}
    return with_entries(rule.cut.text, entries, without=[form.paths_key])


def _importers(site: Site, rule: SectionToMove) -> list[str]:
    return list(dict.fromkeys(each.piece.via[-1] for each in site.readers.of(rule.path) if each.piece.via))


def _edit(site: Site, bundle: Bundle, texts: dict[SectionToMove, str], workspace: Workspace) -> Workspace:
    for rule, text in texts.items():
        # Links in it may have been adjusted since, so only the frontmatter is taken from the planned text.
        now = workspace.tree.text(rule.path)
        body = now[find_frontmatter(now).end :].removeprefix("\ufeff")
        old_body = rule.cut.text[find_frontmatter(rule.cut.text).end :].removeprefix("\ufeff")
        workspace = workspace.editing(rule.path, now, text.removesuffix(old_body) + body)
        workspace = unimported(workspace, [rule.path], _importers(site, rule), bundle.label.pointer(rule.path))
    return workspace
