"""The hooks whose output Gemini CLI puts in its first request. It takes JSON only: plain text goes to the user."""

from promptlint.agents.shared.assembly import wrap_pieces
from promptlint.agents.shared.hooks import SPECIFIC_CONTEXT, find_hooks, read_output, runs_at_startup
from promptlint.agents.shared.loader import Loader
from promptlint.agents.shared.settings import Settings, get_last


def load(loader: Loader, settings: list[Settings]) -> None:
    if not get_last(settings, "hooksConfig.enabled", True):
        return
    for hook in find_hooks(settings, "SessionStart", "BeforeAgent"):
        if runs_at_startup(hook):
            output = read_output(loader, hook, hook.command, loader.start, "GEMINI_PROJECT_DIR")
            loader.pieces += wrap_pieces(output.field(SPECIFIC_CONTEXT), "<hook_context>", "</hook_context>\n\n")
        else:
            loader.uncounted.append(hook.label)
