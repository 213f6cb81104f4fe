import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from shlex import quote
from typing import Any

from promptlint.advice.files import is_divisible
from promptlint.linter.repeats import Repeat, count_repeats, find_repeats
from promptlint.linter.wording import MAX_MEMBERS, name_members
from promptlint.model import Context, Finding, Piece
from promptlint.model.findings import Member
from promptlint.scan import Scan
from promptlint.text.generated import find_generated_blocks, overlapping
from promptlint.text.name_lists import list_names
from promptlint.tree import folders_down_to

SEVERITY = "warning"
OPTIONS = {"min-tokens": 100}
MIN_GROUP_SIZE = 2
_REPEATS = "repeats"  # the group of an agent's repeats; that of imports is their importer alone
_GENERATED = "generated"  # the group of what one generated file repeats
WORTH_AN_EDIT = 300  # tokens, unless the config sets a limit
MOST = 0.8  # of a file, which makes it a copy
FEW_RUNS = 3
GOOD_PART = 0.15  # of a file; with so much, in more than a few runs, it is a version of the other
_LEGACY_FILE = r"\.\w+rules"  # such as .cursorrules, which its agent no longer needs
STUB_TOKENS = 30  # a file with fewer only imports another


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    is_configured = scan.scope.config.sets_limit("duplicate-content")
    for context in scan.contexts:
        yield from _report_skills_listed_twice(context)
        for finding, is_firm in _list_duplicates(context, options["min-tokens"], scan):
            if is_firm or is_configured:
                yield finding


def _list_duplicates(context: Context, least: int, scan: Scan) -> Iterator[tuple[Finding, bool]]:
    """Each comes with whether it is firm: large enough, and with a remedy that costs no agent its text."""
    firsts: dict[str, Piece] = {}
    for piece in (piece for piece in context.always if piece.kind not in ("listing", "tool")):
        first = firsts.setdefault(piece.path if context.kind == "agent" else piece.body, piece)
        if first is not piece and piece.body_tokens >= least / 4:
            remedy = _advise_on_routes(context, first, piece, scan)
            yield _report_file_sent_twice(context, first, piece, remedy), bool(remedy) and piece.body_tokens >= least
    for (earlier, later), repeats in find_repeats(list(firsts.values())).items():
        if earlier is later and context.kind == "app":
            continue  # a prompt repeats its answer's format on purpose
        tokens = count_repeats(context, repeats)
        # A repeat within one file is mostly a second example, and worth a finding only when it is large.
        if tokens >= least * (2 if earlier is later else 1):
            longest = max(repeats, key=lambda repeat: repeat.characters)
            remedy = _advise_on_repeats(repeats, tokens, scan)
            is_scattered = earlier is later and count_repeats(context, [longest]) < MOST * tokens
            is_firm = bool(remedy) and tokens >= WORTH_AN_EDIT and not is_scattered
            finding = _report_repeats(context, longest, tokens, remedy)
            if earlier is not later and (copy := _find_generated_copy(longest)):
                finding = _blame_generator(finding, copy, earlier if copy is later else later)
            yield finding, is_firm


def _report_skills_listed_twice(context: Context) -> Iterator[Finding]:
    firsts: dict[str, Piece] = {}
    listed = [piece for piece in context.always if piece.kind == "listing" and piece.component == "skills"]
    folders = {posixpath.dirname(entry.path) for entry in listed if entry.path.endswith("/SKILL.md")}
    # A skill within another is that one's reference material, which nobody will delete or link.
    entries = (entry for entry in listed if folders.isdisjoint(folders_down_to(posixpath.dirname(entry.path))[:-1]))
    copies = [entry for entry in entries if firsts.setdefault(entry.name, entry) is not entry]
    if not copies:
        return
    tokens, first = sum(copy.body_tokens for copy in copies), copies[0]
    names = list(dict.fromkeys(copy.name for copy in copies))
    which = "this skill" if len(names) == 1 else f"{len(names)} skills ({list_names(names, 3)})"
    yield Finding(
        first.path,
        1,
        f"{context.agent_title} lists {which} twice, as {firsts[first.name].path} has the same name: "
        f"{tokens:,} tokens for nothing, and the model may pick either",
        "delete one copy or make its folder a link to the other; if the two differ, rename one",
        tokens=tokens,
        contexts=(context.name,),
        subject="listed twice",
    )


def _advise_on_routes(context: Context, first: Piece, again: Piece, scan: Scan) -> str:
    """Empty if each of the two ways to the file is some agent's only one."""
    if bool(first.via) == bool(again.via):
        return "remove one of the two ways to it"
    importer = (first.via or again.via)[-1]
    own_tokens = sum(piece.body_tokens for piece in context.always if piece.path == importer)
    readers = (other for other in scan.contexts if importer in other.always_paths)
    if all(any(piece.path == again.path and not piece.via for piece in other.always) for other in readers):
        return f"drop its import from {importer}, as every agent that reads that loads it anyway"
    if own_tokens >= STUB_TOKENS:
        return ""
    target = posixpath.relpath(again.path, posixpath.dirname(importer) or ".")
    command = f"ln -sf {quote(target)} {quote(importer)}"
    return f"{importer} only imports it, so make that a symlink, which loads once:\n{command}"


def _report_file_sent_twice(context: Context, first: Piece, again: Piece, remedy: str) -> Finding:
    routes = [f"through {piece.via[-1]}" if piece.via else f"as {piece.name}" for piece in (first, again)]
    member = Member(((first.via or again.via)[-1],), again.path) if bool(first.via) != bool(again.via) else None
    return Finding(
        again.path,
        again.line,
        f"this file is sent twice, {' and '.join(dict.fromkeys(routes))}: {again.body_tokens:,} tokens for nothing",
        remedy or "drop the import, unless another agent reaches it only that way",
        tokens=again.body_tokens,
        contexts=(context.name,),
        member=member,
    )


def combine(parts: Sequence[Finding], tokens: int, scan: Scan) -> Finding:
    """One finding for all that one agent gets twice or, on the importer, for imports of files that load anyway."""
    group = next(part.member.group for part in parts if part.member)
    if group[0] == _GENERATED:
        sources = list(dict.fromkeys(part.member.label for part in parts if part.member))
        message = f"a tool writes the text of {list_names(sources, 3)} here too, so {tokens:,} tokens are sent twice"
        return Finding(group[1], 1, message, parts[0].help, subject="all generated")
    if group[1:]:
        message = f"{len(parts)} files repeat {tokens:,} tokens that are sent anyway, on every request"
        remedy = "; ".join(part.advice for part in parts[:MAX_MEMBERS])
        return Finding(parts[0].path, parts[0].line, message, remedy, subject=f"all repeats for {group[1]}")
    (importer,) = group
    return Finding(
        importer,
        1,
        f"this file imports {len(parts)} files that load anyway, so they are sent twice: {tokens:,} tokens for nothing",
        f"{name_members(parts)}; drop those imports, unless another agent reaches a file only that way",
        subject="all imports",
    )


def _find_generated_copy(repeat: Repeat) -> Piece | None:
    """The piece in which a tool has written these lines. If it is both, the same one whichever an agent reads first."""
    for piece, number, _ in sorted((repeat.lines[0], repeat.original), key=lambda line: line.piece.path):
        line = piece.line_of(number)
        if overlapping(find_generated_blocks(piece.file_text), line, line):
            return piece
    return None


def _blame_generator(finding: Finding, copy: Piece, other: Piece) -> Finding:
    """The other copy may be the source, so neither is to be deleted by hand."""
    remedy = f"set the tool that writes {copy.path} to give each agent this text in only one of the two places"
    return replace(finding, help=remedy, member=Member((_GENERATED, copy.path), other.path))


def _advise_on_repeats(repeats: list[Repeat], tokens: int, scan: Scan) -> str:
    """Which copy can go. Empty if each has a reader, an agent or a person, that the other lacks."""
    longest = max(repeats, key=lambda repeat: repeat.characters)
    earlier, later = longest.original.piece, longest.lines[0].piece
    places = {
        line.piece: f"{line.piece.path}:{line.piece.line_of(line.number)}"
        for line in (longest.lines[0], longest.original)
    }
    if earlier is later:
        return f"delete the lines that repeat those from {places[earlier]}" if is_divisible(later.path) else ""
    is_copy = all(tokens > MOST * piece.body_tokens for piece in (earlier, later))
    pairs = [(later, earlier), (earlier, later)]
    if is_copy and earlier.kind == later.kind == "instructions":
        pairs = [
            pair for pair in pairs if re.fullmatch(_LEGACY_FILE, pair[0].path) and _is_read_only_beside(*pair, scan)
        ]
        if not pairs:
            return _advise_on_twins(earlier, later)
    for spare, kept in pairs:
        if not is_divisible(spare.path) or not _is_read_only_beside(spare, kept, scan):
            continue
        if tokens > MOST * spare.body_tokens:
            return f"delete {spare.path}: every agent that reads that also reads the same from {places[kept]}"
        if len(repeats) > FEW_RUNS and tokens > GOOD_PART * spare.body_tokens:
            return (
                f"merge {spare.path} into {kept.path}, which its agents read too: {len(repeats)} passages are in both"
            )
        others = f", and {len(repeats) - 1} more of its passages" if repeats[1:] else ""
        what = f"the lines from {places[spare]}{others}"
        return f"delete {what}: every agent that reads that also reads the same from {places[kept]}"
    return ""


def _advise_on_twins(one: Piece, other: Piece) -> str:
    if one.body.split() == other.body.split():
        return f"keep one of {one.path} and {other.path}, and make the other a symlink to it"
    return f"merge what differs in {one.path} and {other.path} into one file, and make the other a symlink to it"


def _is_read_only_beside(spare: Piece, kept: Piece, scan: Scan) -> bool:
    """AGENTS.md never is, since agents with no other file here read it too."""
    readers = (context for context in scan.contexts if spare.path in context.always_paths)
    return posixpath.basename(spare.path) != "AGENTS.md" and all(kept.path in each.always_paths for each in readers)


def _report_repeats(context: Context, repeat: Repeat, tokens: int, remedy: str) -> Finding:
    original, longest = repeat
    source, piece = original.piece, longest[0].piece
    place = f"{source.path}:{source.line_of(original.number)}"
    return Finding(
        piece.path,
        piece.line_of(longest[0].number),
        f"this file repeats {tokens:,} tokens of {'its own text' if source is piece else source.path} on every request",
        remedy or f"keep one copy; the longest repeat is of {place}",
        end_line=piece.line_of(longest[-1].number),
        tokens=tokens,
        contexts=(context.name,),
        subject=source.path,
        member=Member((_REPEATS, context.name), piece.path),
    )
