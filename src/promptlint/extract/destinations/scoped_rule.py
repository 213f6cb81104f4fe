"""A new rule that loads along with the files that it is about, in the form that most of its readers take."""

from collections.abc import Set

from promptlint.agents import AGENTS
from promptlint.agents.shared.rule_form import RuleForm
from promptlint.extract.bundle import Bundle
from promptlint.extract.destinations.base import Placement, Site
from promptlint.extract.destinations.folders import free_file, git_accepts, is_free, real_folder
from promptlint.extract.globs import from_project
from promptlint.extract.markdown.frontmatter import header, scoping_entries
from promptlint.extract.markdown.links import relative
from promptlint.tree import join


def place(site: Site, bundle: Bundle) -> Placement | None:
    readers = readers_in_use(site, bundle)
    for form in rule_forms(site, bundle, readers):
        folder, front = _folder(site, bundle, form), rule_header(bundle, form)
        if not folder:
            continue
        name, path = free_file(site, bundle, folder, form.ending, front)
        if git_accepts(site, bundle, folder, [path]):
            served = _readers_of(form, readers)
            companions, also_served = _write_companions(site, bundle, readers - served, name, path)
            pointer = pointer_unless_found(bundle, path, served | also_served)
            return Placement(path, name, front, pointer, files=companions, loaded_by=served)
    return None


def pointer_unless_found(bundle: Bundle, path: str, served: Set[str]) -> str:
    """Inferred globs may miss some files, so a short pointer backs them up. Other readers need a full one."""
    if served != bundle.readers:
        return bundle.label.pointer(path)
    return "" if bundle.scope.is_stated else bundle.label._replace(topics=()).pointer(path)


def readers_in_use(site: Site, bundle: Bundle) -> set[str]:
    """No folder is started for an agent that nobody uses here."""
    return bundle.readers & set(site.readers.in_use)


def rule_forms(site: Site, bundle: Bundle, readers: Set[str]) -> list[RuleForm]:
    """The best first: it serves the most readers, cannot include another agent's rule, and its folder exists."""
    forms = [form for name in sorted(readers) for form in AGENTS[name].rule_forms]
    costly = [form for name in site.spared - bundle.readers for form in AGENTS[name].rule_forms]
    tree = site.readers.tree
    return sorted(
        (form for form in forms if form not in costly),
        key=lambda form: (
            -len(_readers_of(form, readers)),
            bool(form.include),
            not tree.is_folder(join(bundle.project, form.folder)),
        ),
    )


def rule_header(bundle: Bundle, form: RuleForm) -> str:
    return header(scoping_entries(form, from_project(bundle.scope.globs, bundle.project)))


def _readers_of(form: RuleForm, readers: Set[str]) -> set[str]:
    return {name for name in readers if form in AGENTS[name].rule_forms}


def _folder(site: Site, bundle: Bundle, form: RuleForm) -> str | None:
    return real_folder(site.readers.tree, join(bundle.project, form.folder))


def _write_companions(
    site: Site, bundle: Bundle, others: Set[str], name: str, path: str
) -> tuple[dict[str, str], set[str]]:
    """For each agent that can, a rule of its own that includes the file. Returns those rules, and those agents."""
    files: dict[str, str] = {}
    served: set[str] = set()
    for form in rule_forms(site, bundle, others):
        folder = _folder(site, bundle, form)
        if not form.include or not folder:
            continue
        companion = join(folder, name + form.ending)
        text = f"{rule_header(bundle, form)}{form.include.format(relative(path, bundle.project))}\n"
        is_written = site.readers.tree.is_file(companion) and site.readers.tree.text(companion) == text
        if is_written or (is_free(site, folder, name + form.ending) and git_accepts(site, bundle, folder, [companion])):
            files[companion] = text
            served |= _readers_of(form, others)
    return files, served
