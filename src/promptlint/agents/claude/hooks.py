"""The hooks whose output Claude Code puts in its first request."""

import shlex
from dataclasses import replace
from typing import Any

from promptlint.agents.shared.assembly import wrap_pieces
from promptlint.agents.shared.hooks import (
    SPECIFIC_CONTEXT,
    Hook,
    find_hooks,
    note_secrets,
    read_output,
    runs_at_startup,
)
from promptlint.agents.shared.loader import Loader
from promptlint.agents.shared.settings import Settings, get, get_last
from promptlint.model import Piece
from promptlint.model.issues import CutText, IssueKind

MAX_OUTPUT, PREVIEW = 10_000, 2000  # characters
_EVENTS = {"SessionStart": "SessionStart:startup", "UserPromptSubmit": "UserPromptSubmit"}
_PLUGIN_ROOT = "CLAUDE_PLUGIN_ROOT"
_SAVED_PATH_TOKENS = 85  # roughly, since the file that holds the whole output has a random name
_PREVIEW_OPENING = "<persisted-output>\nOutput too large. Full output saved to:\n\nPreview (first 2KB):\n"


def load(loader: Loader, settings: list[Settings], plugin: str | None = None) -> None:
    """`plugin` is the folder of the plugin that has the hooks. They run in a project that is not known."""
    if get_last(settings, "disableAllHooks", False):
        return
    commands = set()
    for hook in find_hooks(settings, *_EVENTS):
        command = _get_command(hook)
        is_elsewhere = plugin is not None and _PLUGIN_ROOT not in command
        if is_elsewhere or not runs_at_startup(hook) or get(hook.settings, "async", False):
            loader.uncounted.append(hook.label)
        elif (hook.event, command) not in commands:  # one command runs once
            commands.add((hook.event, command))
            loader.pieces += _load_hook(loader, hook, command, plugin)


def _get_command(hook: Hook) -> str:
    arguments = get(hook.settings, "args", list[Any]())
    return shlex.join(map(str, [hook.command, *arguments])) if arguments else hook.command


def _load_hook(loader: Loader, hook: Hook, command: str, plugin: str | None) -> list[Piece]:
    folder, variable = (loader.start, "CLAUDE_PROJECT_DIR") if plugin is None else (plugin, _PLUGIN_ROOT)
    output = read_output(loader, hook, command, folder, variable)
    if output.data is None:
        pieces, opening = output.pieces, f"{_EVENTS[hook.event]} hook success: "
    elif get(output.data, "hookSpecificOutput.hookEventName", "") == hook.event:
        pieces, opening = output.field(SPECIFIC_CONTEXT), f"{hook.event} hook additional context: "
    else:
        return []
    note_secrets(loader, hook, pieces)
    if sum(len(piece.text) for piece in pieces) > MAX_OUTPUT:
        pieces = _cut_to_preview(loader, hook, pieces)
    return wrap_pieces(pieces, opening, "\n\n")


def _cut_to_preview(loader: Loader, hook: Hook, pieces: list[Piece]) -> list[Piece]:
    text = "".join(piece.text for piece in pieces)
    last_break = text.rfind("\n", 0, PREVIEW)
    room = shown = last_break if last_break > PREVIEW // 2 else PREVIEW
    kept = []
    for piece in pieces:
        if room > 0:
            body = piece.body[: max(room - len(piece.prefix), 0)]
            kept.append(replace(piece, body=body, end_line=min(body.count("\n") + 1, piece.end_line), suffix=""))
        room -= len(piece.text)
    if not any(piece.secret for piece in pieces):
        details = CutText(
            f"the output of a {hook.event} hook", len(text), MAX_OUTPUT, "characters", text[shown:], shown
        )
        loader.note(IssueKind.CUT_TEXT, kept[-1].path, kept[-1].end_line, details, subject=hook.event)
    kept[0] = replace(kept[0], hidden_tokens=_SAVED_PATH_TOKENS)
    return wrap_pieces(kept, _PREVIEW_OPENING, "\n...\n</persisted-output>")
