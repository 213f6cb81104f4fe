"""Codex's AGENTS.md files, which share one budget of bytes from the root down to the start folder."""

import posixpath
import re
from typing import NamedTuple

from promptlint.agents.shared.assembly import wrapped
from promptlint.agents.shared.loader import Loader, Source, Trigger, absolute
from promptlint.agents.shared.settings import FLAG, LIST, NUMBER, TEXT, Settings, last, read_settings
from promptlint.model import Piece
from promptlint.model.issues import CutInstructions, EmptyOverride, IssueKind, UnexpandedImports
from promptlint.text.imports import outside_code
from promptlint.tree import folders_down_to, join

MAX_BYTES = 32_768
_NAMES = ("AGENTS.override.md", "AGENTS.md")
_COPIES = r"(?:^|/)(?:(?:translations|i18n|locales)/[a-z]{2,3}(?:[-_]\w+)?$|templates?/)"  # nobody starts Codex there
_TYPES = {
    "project_doc_max_bytes": NUMBER,
    "project_doc_fallback_filenames": LIST,
    "developer_instructions": TEXT,
    "features.omit_skill_descriptions": FLAG,
}


class _Share(NamedTuple):
    path: str
    size: int
    room: int  # what the files above it leave of the budget


class _Cut(NamedTuple):
    start: str  # the first start folder from which the file is cut
    budget: int
    dropped: dict[str, None]  # the files below it that get no room at all


def config_for(loader: Loader, folder: str) -> list[Settings]:
    paths = (join(above, ".codex/config.toml") for above in folders_down_to(folder))
    return read_settings(loader, paths, "TOML", "refuses to start", _TYPES)


def load(loader: Loader) -> None:
    config = config_for(loader, loader.start)
    pieces: list[Piece] = []
    for share in _shares(loader, loader.start, config):
        source = loader.read(share.path)
        body = source.text if share.size <= share.room else _split(loader, source, share)[0]
        if body.strip():
            end_line = body.removesuffix("\n").count("\n") + 1
            pieces.append(source.piece("instructions", body, end_line=end_line, prefix="\n\n" if pieces else ""))
            _check_imports(loader, source)
    opening = f"# AGENTS.md instructions for {absolute(loader.start)}\n\n<INSTRUCTIONS>\n"
    loader.pieces += wrapped(pieces, opening, "\n</INSTRUCTIONS>\n")
    below = [folder for folder, _ in loader.nested(*map(re.escape, _names(config)))]
    for folder in below:
        for source in map(loader.read, loader.first_existing(folder, _names(config))):
            trigger = Trigger("conditional", f"when Codex starts in {folder}/")
            loader.pieces.append(source.piece("instructions", source.text, trigger))
    starts = [loader.start, *sorted(folder for folder in below if not re.search(_COPIES, folder))]
    _check_budget(loader, starts)
    for folder in dict.fromkeys([*loader.folders, *starts]):
        _check_override(loader, folder)


def _names(config: list[Settings]) -> list[str]:
    fallbacks = last(config, "project_doc_fallback_filenames", list[str]())
    return [*_NAMES, *(name for name in fallbacks if isinstance(name, str) and name and "/" not in name)]


def _shares(loader: Loader, folder: str, config: list[Settings]) -> list[_Share]:
    """The files that Codex reads when it starts in a folder. Only their sizes are looked at."""
    room, shares = last(config, "project_doc_max_bytes", MAX_BYTES), []
    for above in folders_down_to(folder) if room > 0 else ():
        for path in loader.first_existing(above, _names(config)):
            shares.append(_Share(path, loader.tree.size(path), room))
            room = max(room - shares[-1].size, 0)
    return shares


def _split(loader: Loader, source: Source, share: _Share) -> tuple[str, str]:
    content = source.text.encode() if source.partial else loader.tree.read(share.path)
    return content[: share.room].decode(errors="replace"), content[share.room :].decode(errors="ignore")


def _check_budget(loader: Loader, starts: list[str]) -> None:
    """Note each file that is cut from some start folder, with the files below it that get no room at all."""
    cuts: dict[_Share, _Cut] = {}
    for folder in starts:
        config = config_for(loader, folder)
        shares = _shares(loader, folder, config)
        # Where the root's file is a link into a folder, what Codex loses there is a second copy.
        whole = {loader.tree.real(share.path) for share in shares if share.size <= share.room}
        if over := [share for share in shares if loader.tree.real(share.path) not in whole]:
            cut = cuts.setdefault(over[0], _Cut(folder, last(config, "project_doc_max_bytes", MAX_BYTES), {}))
            cut.dropped.update(dict.fromkeys(share.path for share in over[1:]))
    for share, cut in cuts.items():
        _note_cut(loader, share, cut)


def _note_cut(loader: Loader, share: _Share, cut: _Cut) -> None:
    source = loader.read(share.path)
    kept, lost = _split(loader, source, share)
    if not lost.strip() and not cut.dropped:
        return
    details = CutInstructions(
        start=cut.start,
        budget=cut.budget,
        room=share.room,
        size=share.size,
        file_text=source.text,
        kept_characters=len(kept),
        lost_text="" if source.partial else lost,
        unread_files=tuple(cut.dropped),
        setting="project_doc_max_bytes in .codex/config.toml",
    )
    loader.note(IssueKind.TRUNCATED_INSTRUCTIONS, source.real, kept.count("\n") + 1, details, subject="cut")


def _check_override(loader: Loader, folder: str) -> None:
    override, hidden = (join(folder, name) for name in _NAMES)
    if not loader.tree.is_file(override) or not loader.tree.is_file(hidden):
        return
    source = loader.read(override)
    if not source.text.strip("\ufeff \t\r\n") and (lost := loader.read(hidden).text.strip()):
        loader.note(IssueKind.EMPTY_OVERRIDE, source.real, 1, EmptyOverride(hidden, lost), subject="empty")


def _check_imports(loader: Loader, source: Source) -> None:
    """Note lines that hold only an import, as other agents would expand it."""
    folder = posixpath.dirname(source.real)
    lines = outside_code(r"(?m)@(?<![^\n\ufeff]@)(\S+\.md)[ \t]*\r?$", source.text)
    found = [line for line in lines if loader.tree.is_file(join(folder, line.target))]
    if found:
        details = UnexpandedImports(tuple(line.target for line in found))
        loader.note(IssueKind.BROKEN_IMPORT, source.real, found[0].line, details, subject=loader.agent.title)
