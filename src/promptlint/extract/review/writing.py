"""Writes a plan as TOML for someone to review."""

import os
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files

from promptlint.advice.commands import format_command
from promptlint.advice.reasons import Reason
from promptlint.extract.plan import Plan
from promptlint.extract.review.checksums import compute_checksum, locate_section
from promptlint.extract.review.proposals import Proposal, overlaps
from promptlint.extract.review.totals import describe_scope
from promptlint.formats.plain import plain
from promptlint.project import Project

MAX_PARTS = 12
LONG_SECTION = 1500  # tokens
_SEAL = "# As written by promptlint: "


def write_plan(proposals: Sequence[Proposal], plan: Plan, project: Project, file: str) -> str:
    """`plan` is what the chosen proposals do, and `file` is where the text will be saved."""
    blocks = [_comment(_opening(plan, project, file))]
    for proposal in proposals:
        evidence = [*_evidence(proposal, project, len(plan.totals)), *_describe_parts(proposal, proposals)]
        blocks.append(["[[move]]", *_comment(evidence), *_keys(proposal)])
    addresses = [proposal.candidate.move.section for proposal in proposals]
    addresses += [address for proposal in proposals for address, _ in proposal.parts[:MAX_PARTS]]
    checksums = {address: locate_section(project.tree, address).checksum for address in addresses}
    explanation = "# Nothing below needs review. It tells whether a section has changed since the plan was made."
    blocks.append(
        [explanation, "[checksums]", *(f"{_quote(key)} = {_quote(value)}" for key, value in checksums.items())]
    )
    text = "\n\n".join("\n".join(block) for block in blocks) + "\n"
    return f"{text}{_SEAL}{compute_checksum(text)}\n"


def is_unedited(text: str) -> bool:
    """Whether a text is a plan just as it was written, so that replacing it loses nobody's work."""
    body, seal, checksum = text.rpartition(_SEAL)
    return bool(seal) and checksum.strip() == compute_checksum(body)


def make_apply_command(project: Project, file: str, *options: str) -> str:
    agents = [word for name in project.options.agents for word in ("--agent", name)]
    config = ["--config", project.options.config] if project.options.config else []
    file = os.path.join(os.curdir, file) if file.startswith("-") else file
    return format_command(project.scope.command_path, *agents, *config, "--apply", file, *options)


def _opening(plan: Plan, project: Project, file: str) -> list[str]:
    pairs = sorted(plan.totals, key=lambda pair: -pair[0].total_tokens)
    totals = "; ".join(f"{old.name} {old.total_tokens:,} -> {new.total_tokens:,}" for old, new in pairs)
    template = files("promptlint.extract.review").joinpath("data/plan_opening.txt").read_text(encoding="utf-8")
    fields = {
        "totals": f"Tokens now, and with the plan as written: {totals or 'none'}.",
        "preview": make_apply_command(project, file, "--diff"),
        "apply": make_apply_command(project, file),
    }
    return [line.format_map(fields) for line in template.splitlines()]


def _evidence(proposal: Proposal, project: Project, agents: int) -> Iterator[str]:
    found = proposal.candidate
    readers = f" for {', '.join(proposal.agents)}" if len(proposal.agents) < agents else ""
    size = f"{found.tokens:,} tokens{readers}; a move saves about {found.saving:,}"
    yield f"{found.path} lines {found.line}-{found.end_line}: {size}"
    yield f"Guess: {found.reason}"
    if found.reason == Reason.IS_A_DUPLICATE:
        yield 'As a "skill" with no name or description, this copy is simply removed.'
    elif proposal.twins:
        yield f"The same text is in {', '.join(map(_quote, proposal.twins))}, which moves along where it can."
    if proposal.refusal:
        yield f"It cannot move as it is: {proposal.refusal}"
    if found.move.paths:
        yield f"Paths: {describe_scope(found.move.paths, project.history)}"
    if not proposal.is_chosen and found.move.paths:
        yield 'If it moves, "rule" seems to fit.'


def _describe_parts(proposal: Proposal, proposals: Sequence[Proposal]) -> Iterator[str]:
    found = proposal.candidate
    undivided = found.tokens - sum(section.tokens for _, section in proposal.parts)
    if undivided > LONG_SECTION:
        yield f"{undivided:,} tokens are in no large subsection. If they mix subjects, add headings to move parts."
    inner = [other.candidate for other in proposals if other.candidate.tokens < found.tokens]
    listed = [other.move.section for other in inner if overlaps(other, [found])]
    if listed:
        yield f'If it moves whole, set these parts of it to "keep": {", ".join(map(_quote, listed))}'
    for address, section in proposal.parts[:MAX_PARTS]:
        if address not in listed:
            yield f"Part: {_quote(address)}, line {section.line}, {section.tokens:,} tokens"


def _keys(proposal: Proposal) -> list[str]:
    move = proposal.candidate.move
    return [
        f"section = {_quote(move.section)}",
        f"to = {_quote(move.to if proposal.is_chosen else 'keep')}",
        f"name = {_quote(move.name)}",
        f"description = {_quote(move.description)}",
        f"paths = [{', '.join(map(_quote, move.paths))}]",
    ]


def _comment(lines: Iterable[str]) -> list[str]:
    return [plain(f"# {line}").rstrip() for line in lines]


def _quote(text: str) -> str:
    """A TOML basic string."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(c if c.isprintable() else f"\\U{ord(c):08X}" for c in escaped) + '"'
