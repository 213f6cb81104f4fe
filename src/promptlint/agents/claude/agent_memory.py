"""A subagent's own prompt and its memory. Both are sent with every request if the `agent` setting selects it."""

from dataclasses import replace

from promptlint.agents.claude.settings import get_variable, is_current
from promptlint.agents.shared.loader import Loader, Source
from promptlint.agents.shared.settings import Settings, get_last
from promptlint.agents.shared.skills import Skill
from promptlint.model import Piece
from promptlint.model.issues import CutText, IssueKind
from promptlint.tree import join

MAX_LINES, MAX_CHARACTERS = 200, 25_000
_FOLDERS = {"project": ".claude/agent-memory", "local": ".claude/agent-memory-local"}
_GUIDE_TOKENS, _OLDER_GUIDE_TOKENS = 4010, 2980  # Claude Code's own text on how to keep a memory
_WARNING_TOKENS = 80  # that the rest was cut


def load_prompt(loader: Loader, settings: list[Settings], agent: Skill) -> None:
    body = agent.body_piece()
    is_off = get_variable(settings, "CLAUDE_CODE_DISABLE_AUTO_MEMORY") in ("1", "true")
    scope = agent.front.text("memory") if get_last(settings, "autoMemoryEnabled", True) and not is_off else ""
    paths = [join(_FOLDERS[scope], agent.name, "MEMORY.md")] if scope in _FOLDERS else []
    memory = [_read_memory(loader, source) for source in map(loader.read, loader.find_existing(loader.start, paths))]
    if agent.name != get_last(settings, "agent", ""):
        loader.pieces += [body, *(replace(piece, load=body.load, when=body.when) for piece in memory)]
        return
    guide = _GUIDE_TOKENS if is_current(loader.model) else _OLDER_GUIDE_TOKENS
    body = replace(
        body,
        body=body.body.strip(),
        prefix="\n",
        suffix="\n" + agent.front.text("initialPrompt"),
        load="always",
        when="",
        component="system_prompt",
        hidden_tokens=guide if scope in (*_FOLDERS, "user") else 0,
    )
    loader.pieces += [body, *memory]
    loader.fixed_tokens = None  # the body replaces most of Claude Code's own prompt


def _read_memory(loader: Loader, source: Source) -> Piece:
    """Frontmatter and comments are sent too. The text is cut at the end of a line."""
    whole = source.text.removeprefix("\ufeff")
    text = whole.strip()
    line = 1 + whole.count("\n", 0, len(whole) - len(whole.lstrip()))
    lines = text.split("\n")
    kept, size, limit, unit = "\n".join(lines[:MAX_LINES]), len(lines), MAX_LINES, "lines"
    if len(kept) > MAX_CHARACTERS:
        kept = kept[: MAX_CHARACTERS + 1].rpartition("\n")[0] or kept[:MAX_CHARACTERS]
        size, limit, unit = len(text), MAX_CHARACTERS, "characters"
    piece = source.piece("memory", kept, line=line, end_line=line + kept.count("\n"), component="system_prompt")
    if kept == text:
        return piece
    details = CutText("this memory", size, limit, unit, text[len(kept) :])
    loader.note(IssueKind.CUT_TEXT, source.real, min(piece.end_line + 1, line + len(lines) - 1), details)
    return replace(piece, hidden_tokens=_WARNING_TOKENS, partial=False)
