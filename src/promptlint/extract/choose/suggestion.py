"""Suggests where a section should go: to a rule if it is about few enough files, and otherwise to a skill."""

import re
from contextlib import suppress
from typing import NamedTuple

from promptlint.advice.globs.scoped import FileScope, advise_scope
from promptlint.advice.oversized import Oversized
from promptlint.agents import AGENTS
from promptlint.extract.address import Target, target_at
from promptlint.extract.choose.doubts import find_doubt
from promptlint.extract.choose.usage import list_choices
from promptlint.extract.globs import check_globs, from_root, only_folder
from promptlint.extract.moves import Move
from promptlint.extract.readers import Readers
from promptlint.extract.wording.headings import clean_heading
from promptlint.extract.wording.languages import load_languages
from promptlint.extract.wording.occasions import find_labelled_occasion, find_opening_occasion
from promptlint.extract.wording.subjects import find_subject
from promptlint.extract.workspace import CannotMove
from promptlint.extract.workspace.checkout import would_be_ignored
from promptlint.model import Section
from promptlint.model.history import WIDE_SCOPE, History
from promptlint.text.address import find_section_at
from promptlint.text.globs import Globs
from promptlint.text.sections import title_of
from promptlint.tree import inside, join


class Suggestion(NamedTuple):
    move: Move
    target: Target
    section: Section  # with its size and its advice
    doubt: str = ""  # why only a person should move it
    states_occasion: bool = False  # the author says when it is needed, which a shared pointer would drop
    above: Oversized | None = None  # the section that it is a part of, unless that is the title
    task: str = ""  # the occasion for its heading, if many projects have such a section


def suggest(readers: Readers, found: Oversized) -> Suggestion:
    place = None if found.is_whole else find_section_at(found.source, found.section.line)
    target = target_at(found.piece.path, found.source, place)
    scope = advise_scope(found, readers.project.tree)
    text = found.source[place.span.start : place.span.end] if place else found.source
    # A text that opens with "When:" or "When adding" names the files that its task writes, not those that call for it.
    occasion = find_labelled_occasion(text)
    has_own_condition = not scope.is_backed and find_opening_occasion(re.sub(r"\A\s*#.*", "", text))
    if (occasion or has_own_condition) and not scope.is_stated:
        scope = FileScope(is_general=scope.is_general)
    globs = choose_globs(readers, found, scope)
    is_a_rule = bool(globs) and (found.is_whole or _can_load_by_path(readers, target.path, globs))
    move = Move(target.address, "rule", paths=globs) if is_a_rule else Move(target.address)
    doubt = find_doubt(readers, found, target, scope, globs)
    common = find_subject(clean_heading(target.heading), text, load_languages()["en"])
    task = common.occasion if common and common.name else ""
    states_occasion = bool(occasion or found.section.trigger)
    return Suggestion(move, target, found.section, doubt, states_occasion, _find_above(found), task)


def _can_load_by_path(readers: Readers, path: str, globs: tuple[str, ...]) -> bool:
    """Whether a reader of the file has a form for that, in a folder that git treats as it does the file."""
    agents = [AGENTS[name] for name in readers.always_loading(path) if name in readers.in_use]
    rules = (join(readers.project_folder(path), form.folder, "any") for agent in agents for form in agent.rule_forms)
    is_local = readers.tree.is_ignored(path)
    has_a_folder = any(would_be_ignored(readers.workspace.disk, rule) == is_local for rule in rules)
    can_nest = any(agent.nested_file and not agent.rule_forms for agent in agents)
    return has_a_folder or (can_nest and bool(only_folder(globs, readers.tree)))


def _find_above(found: Oversized) -> Oversized | None:
    sections, parent = found.piece.sections, found.section.parent
    if found.is_whole or parent is None or parent == title_of(sections):
        return None
    return found._replace(section=sections[parent])


def choose_globs(readers: Readers, found: Oversized, scope: FileScope) -> tuple[str, ...]:
    """None that most changes touch, which would save nothing, unless a rule's author chose them."""
    tree, folder = readers.tree, readers.project_folder(found.piece.path)
    if not scope.is_stated and not all(inside(glob, folder) or glob.startswith("*") for glob in scope.globs):
        return ()  # a rule in this folder cannot name them
    for choice in list_choices(scope, found.text, readers.project.disk, is_whole=found.is_whole):
        with suppress(CannotMove):
            globs = from_root(choice, folder, tree)
            check_globs(globs, tree)
            if (found.is_whole and scope.is_declared) or not _is_wide(globs, readers.project.history):
                return globs
    return ()


def _is_wide(globs: tuple[str, ...], history: History) -> bool:
    matches = Globs(globs).matches
    return history.share(lambda paths: any(map(matches, paths))) > WIDE_SCOPE
