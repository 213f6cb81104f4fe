"""What every request to a coding agent or an LLM app pays in tokens."""

from promptlint.version import __version__ as __version__

# Nothing else is imported up front: the command line starts here, and pays for each import on every run.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from promptlint.api import check, count_tokens
    from promptlint.errors import PromptlintError
    from promptlint.model import Context, ContextComponent, Finding, Piece, Report, Section
    from promptlint.stats import ContextStats, estimate_context_stats, estimate_tool_tokens

__all__ = [
    "Context",
    "ContextComponent",
    "ContextStats",
    "Finding",
    "Piece",
    "PromptlintError",
    "Report",
    "Section",
    "check",
    "count_tokens",
    "estimate_context_stats",
    "estimate_tool_tokens",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        homes = ("errors", "model", "api", "stats") if name in __all__ else ()
        for home in homes:
            if hasattr(module := import_module(f"promptlint.{home}"), name):
                return getattr(module, name)
        raise AttributeError(f"module 'promptlint' has no attribute {name!r}")
