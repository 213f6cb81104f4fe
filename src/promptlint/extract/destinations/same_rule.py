"""A whole rule stays where it is, and its frontmatter says when it loads: by path, or when the model picks it."""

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
    if not bundle.is_whole_file or bundle.move.name:
        return None
    texts = {}
    for rule in bundle.leaving:
        form = _form_of(rule)
        if form is None or rule.is_tied_to_its_file or find_misplaced_frontmatter(rule.cut.text):
            return None
        texts[rule] = _scoped(bundle, rule, form) if bundle.move.to == "rule" else _described(bundle, rule, form)
    if not all(texts.values()):
        return None
    if all(text == rule.cut.text for rule, text in texts.items()) and not _importers(site, bundle.first):
        raise AlreadyMoved
    edit = partial(_edit, site, bundle, texts)
    if bundle.move.to == "rule":
        return Placement(bundle.first.path, edit=edit, loaded_by=set(bundle.first.costs), note="scoped in place")
    note = "it now loads when its description fits the task"
    description = read_by_line(find_frontmatter(texts[bundle.first])).text("description")
    return Placement(bundle.first.path, edit=edit, listed=description, note=note)


def _form_of(rule: SectionToMove) -> RuleForm | None:
    """The form that the file is in, if all of its readers take that."""
    forms = (form for name in rule.costs for form in AGENTS[name].rule_forms if form.holds(rule.path))
    return next((form for form in forms if all(form in AGENTS[name].rule_forms for name in rule.costs)), None)


def _scoped(bundle: Bundle, rule: SectionToMove, form: RuleForm) -> str:
    return with_entries(rule.cut.text, scoping_entries(form, from_project(bundle.scope.globs, bundle.project)))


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
