from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from promptlint.linter.wording import name_members
from promptlint.model import Context, Finding, Piece
from promptlint.model.findings import Member
from promptlint.scan import Scan
from promptlint.text.name_lists import list_names

SEVERITY = "warning"
OPTIONS = {"min-tokens": 100}
MIN_RUN_CHARACTERS = 120  # shorter stretches repeat by chance: a command, a table header
MIN_LINE_CHARACTERS = 20  # a run needs a line this long to start, but goes on through shorter ones


class _Line(NamedTuple):
    piece: Piece
    number: int  # in the piece's body, from 0
    text: str


class _Repeat(NamedTuple):
    original: _Line  # where the same lines first start
    lines: list[_Line]

    @property
    def characters(self) -> int:
        return sum(len(line.text) for line in self.lines)


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    for context in scan.contexts:
        yield from _report_skills_listed_twice(context)
        pieces = [piece for piece in context.always if piece.kind not in ("listing", "tool")]
        firsts: dict[str, Piece] = {}
        for piece in pieces:
            first = firsts.setdefault(piece.path if context.kind == "agent" else piece.body, piece)
            if first is not piece and piece.body_tokens >= options["min-tokens"] / 4:
                yield _report_file_sent_twice(context, first, piece)
        for (earlier, later), repeats in _find_repeats(list(firsts.values())).items():
            if earlier is later and context.kind == "app":
                continue  # a prompt repeats its answer's format on purpose
            tokens = context.count("\n".join(line.text for repeat in repeats for line in repeat.lines))
            # A repeat within one file is mostly a second example, and worth a finding only when it is large.
            if tokens >= options["min-tokens"] * (2 if earlier is later else 1):
                yield _report_repeats(context, later, repeats, tokens)


def _report_skills_listed_twice(context: Context) -> Iterator[Finding]:
    firsts: dict[str, Piece] = {}
    entries = (piece for piece in context.always if piece.kind == "listing" and piece.component == "skills")
    copies = [entry for entry in entries if firsts.setdefault(entry.name, entry) is not entry]
    if not copies:
        return
    tokens, first = sum(copy.body_tokens for copy in copies), copies[0]
    which = "this skill" if len(copies) == 1 else f"{len(copies)} skills ({list_names([c.name for c in copies], 3)})"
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


def _report_file_sent_twice(context: Context, first: Piece, again: Piece) -> Finding:
    routes = [f"through {piece.via[-1]}" if piece.via else f"as {piece.name}" for piece in (first, again)]
    remedy = "remove one of the two ways to it"
    member = None
    if bool(first.via) != bool(again.via):
        importer = (first.via or again.via)[-1]
        remedy = f"drop its import from {importer}, unless another agent reaches it only that way"
        member = Member((importer,), again.path)
    if again.via and not first.via:
        remedy = f"drop the import or, if {again.via[-1]} holds nothing else, make it a symlink, which loads once"
    return Finding(
        again.path,
        again.line,
        f"this file is sent twice, {' and '.join(dict.fromkeys(routes))}: {again.body_tokens:,} tokens for nothing",
        remedy,
        tokens=again.body_tokens,
        contexts=(context.name,),
        member=member,
    )


def combine(parts: Sequence[Finding], tokens: int, scan: Scan) -> Finding:
    """One finding, on the importer, for many imports of files that load anyway."""
    (importer,) = next(part.member.group for part in parts if part.member)
    return Finding(
        importer,
        1,
        f"this file imports {len(parts)} files that load anyway, so they are sent twice: {tokens:,} tokens for nothing",
        f"{name_members(parts)}; drop those imports, unless another agent reaches a file only that way",
        subject="all imports",
    )


def _report_repeats(context: Context, piece: Piece, repeats: list[_Repeat], tokens: int) -> Finding:
    original, longest = max(repeats, key=lambda repeat: repeat.characters)
    source = original.piece
    place = f"{source.path}:{source.line_of(original.number)}"
    is_copy = source is not piece and tokens > 0.8 * piece.body_tokens
    remedy = f"keep one file, and make the other a symlink to it; the copy starts at {place}" if is_copy else ""
    return Finding(
        piece.path,
        piece.line_of(longest[0].number),
        f"this file repeats {tokens:,} tokens of {'its own text' if source is piece else source.path} on every request",
        remedy or f"keep one copy; the longest repeat is of {place}",
        end_line=piece.line_of(longest[-1].number),
        tokens=tokens,
        contexts=(context.name,),
        subject=source.path,
    )


def _find_repeats(pieces: list[Piece]) -> dict[tuple[Piece, Piece], list[_Repeat]]:
    """Runs of lines that were sent before, by the earlier and the later piece."""
    lines = [
        _Line(piece, number, text)
        for piece in pieces
        for number, line in enumerate(piece.body.lstrip("\ufeff").split("\n"))
        if (text := " ".join(line.split()))
    ]
    first_seen = {line.text: index for index, line in reversed(list(enumerate(lines)))}
    found: dict[tuple[Piece, Piece], list[_Repeat]] = {}
    index = 0
    while index < len(lines):
        original = first_seen[lines[index].text]
        length = _count_equal_lines(lines, original, index) if len(lines[index].text) >= MIN_LINE_CHARACTERS else 0
        repeat = _Repeat(lines[original], lines[index : index + length])
        if repeat.characters >= MIN_RUN_CHARACTERS:
            found.setdefault((lines[original].piece, lines[index].piece), []).append(repeat)
        index += max(1, length)
    return found


def _count_equal_lines(lines: list[_Line], earlier: int, later: int) -> int:
    """How many lines agree from two places on, without overlapping or leaving the later piece."""
    length = 0
    for old, new in zip(range(earlier, later), range(later, len(lines)), strict=False):
        if lines[old].text != lines[new].text or lines[new].piece is not lines[later].piece:
            break
        length += 1
    return length
