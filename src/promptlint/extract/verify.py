"""Loads the agents after a planned change, and finds what did not turn out as meant."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence

from promptlint import agents
from promptlint.extract.bundle import Bundle
from promptlint.extract.destinations.base import Placement
from promptlint.extract.listing import evicts_an_entry
from promptlint.extract.readers import Readers, scope_of
from promptlint.extract.workspace import Workspace
from promptlint.model import Context


def count_skills_that_fit(readers: Readers, skills: Sequence[Placement]) -> int:
    """How many of the new skills, from the first on, every listing holds without losing any text."""
    # Only new files can change a listing, and loading the rest from the disk is a matter of cache hits.
    workspace = readers.workspace.additions()
    before = readers.load(workspace) if readers.workspace.originals else readers.contexts

    def overflows(count: int) -> bool:
        files: dict[str, str] = {}
        links: dict[str, str] = {}
        for skill in skills[:count]:
            files |= skill.files or {skill.file: f"{skill.header}Text.\n"}
            links |= skill.links
        return evicts_an_entry(before, readers.load(workspace.adding(files, links)))

    if not skills or not overflows(len(skills)):
        return len(skills)
    return 0 if overflows(1) else bisect_left(range(1, len(skills)), True, key=overflows)


def find_risen(start: Readers, workspace: Workspace) -> set[str]:
    """The agents whose total is higher after a change.

    A new folder can bring an agent into the report. That counts as a rise, except where one agent is all there is:
    its skills go to the shared folder, so that an agent which joins it later finds them.
    """
    project, scope = start.project, scope_of(start.project, workspace)
    names = [*start.in_use, *(agents.detect(scope) if len(start.in_use) > 1 else ())]
    pairs = zip(project.load_agents(names, start.scope), project.load_agents(names, scope), strict=True)
    return {old.name for old, new in pairs if new.total_tokens > old.total_tokens}


def find_misplaced(after: Sequence[Context], placements: Mapping[Bundle, Placement]) -> Iterator[tuple[Bundle, str]]:
    """Each bundle whose file loads on every request all the same, or does not load by path as it should; and why."""
    always = {piece.path: each for each in after for piece in each.always if piece.kind != "listing"}
    by_path = {each.name: {piece.path for piece in each.pieces if piece.load == "conditional"} for each in after}
    titles = {context.name: context.agent_title for context in after}
    for bundle, placement in placements.items():
        missing = sorted(name for name in placement.loaded_by if placement.file not in by_path[name])
        if placement.file in always and not bundle.original:
            yield bundle, _explain_loading(always[placement.file], bundle, placement.file)
        elif missing:
            yield bundle, f"{titles[missing[0]]} would not load {placement.file}"


def _explain_loading(context: Context, bundle: Bundle, file: str) -> str:
    if file != bundle.first.path:
        return f"{context.agent_title} would load {file} on every request"
    setting = agents.AGENTS[context.name].instructions_setting or "its settings"
    return f"{context.agent_title} loads it through {setting}; take it out there, and say in AGENTS.md when to read it"
