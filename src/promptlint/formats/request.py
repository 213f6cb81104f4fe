"""What `stats` prints about a saved request."""

import json
from collections.abc import Iterator, Sequence

from click import style

from promptlint.formats.breakdown import BAR_WIDTH
from promptlint.formats.json import finding_as_dict
from promptlint.formats.plain import columns, plain
from promptlint.formats.text import finding_lines, note_lines
from promptlint.model import Finding
from promptlint.stats.edits import Clearing
from promptlint.stats.summary import ContextStats, Measured
from promptlint.tokens.prices import PRICES_DATE


def render_json(measured: Measured, findings: Sequence[Finding]) -> str:
    return json.dumps(measured.stats.as_dict() | {"findings": list(map(finding_as_dict, findings))}) + "\n"


def render_text(measured: Measured, findings: Sequence[Finding], *, price: bool, everything: bool) -> str:
    stats = measured.stats
    components = [(*_figures(c.tokens, stats), _bar(c.tokens, stats), c.label) for c in stats.components]
    largest = [(*_figures(i.tokens, stats), plain(i.label[:60]), style(i.where, dim=True)) for i in stats.largest]
    blocks = [
        [*_heading(measured), *([_price(stats)] if price else [])],
        columns(components, ">><<"),
        [style("Largest items", bold=True), *columns(largest, ">><<")] if largest else [],
        [style("Context editing", bold=True), *map(_clearing, stats.clearings)] if stats.clearings else [],
        [line for finding in findings for line in finding_lines(finding)],
        [*note_lines(stats.notes, everything), f"Tokenizer: {stats.estimate_method}."],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _heading(measured: Measured) -> Iterator[str]:
    stats = measured.stats
    left = measured.uncleared_tokens
    edited = f", or {left:,} after its context edits" if left != stats.total_tokens else ""
    yield f"{style(plain(stats.model or 'Unnamed model'), bold=True)}: {stats.total_tokens:,} input tokens{edited}"
    yield _room(measured)
    if stats.observed_prompt_tokens or stats.observed_completion_tokens is not None:
        yield _reported(measured)


def _room(measured: Measured) -> str:
    window, reserved = measured.stats.context_window, measured.request.max_output_tokens
    if window is None:
        return "  Room left: unknown; name the model with --model, or give its window under `models` in the config"
    room = window - measured.window_tokens
    if room < 0:
        return style(f"  Room left: none, {-room:,} over the window of {window:,}", fg="red")
    answer = f", with up to {reserved:,} asked for the answer" if reserved else ""
    return f"  Room left: {room:,} of {window:,}{answer}"


def _reported(measured: Measured) -> str:
    usage, figures, gap = measured.usage, [], ""
    if usage.prompt_tokens:
        cached = f" ({usage.cached_tokens:,} from the cache)" if usage.cached_tokens else ""
        figures.append(f"{usage.prompt_tokens:,} input tokens{cached}")
        error = measured.uncleared_tokens / usage.prompt_tokens - 1
        gap = ", after compaction" if measured.compacts else f"; the count is off by {error:+.1%}"
    if usage.completion_tokens is not None:
        figures.append(f"{usage.completion_tokens:,} output tokens")
    return f"  Reported: {' and '.join(figures)}{gap}"


def _price(stats: ContextStats) -> str:
    if stats.price is None:
        return "  1,000 requests: unknown for this model"
    uncached, cached = stats.price
    return f"  1,000 requests: ${uncached:,.2f}, or ${cached:,.2f} cached (input only, list prices of {PRICES_DATE})"


def _figures(tokens: int, stats: ContextStats) -> tuple[str, str]:
    return f"  {tokens:,}", f"{tokens / max(1, stats.total_tokens):.0%}"


def _bar(tokens: int, stats: ContextStats) -> str:
    return style("█" * round(BAR_WIDTH * tokens / max(1, stats.total_tokens)), fg="cyan")


def _clearing(clearing: Clearing) -> str:
    if not clearing.tokens:
        return f"  {clearing.edit} has nothing to clear"
    if not clearing.configured:
        verb = "is not set, and could save"
    else:
        verb = "clears" if clearing.applies else "is not triggered yet, and would clear"
    return f"  {clearing.edit} {verb} {clearing.tokens:,} tokens: {clearing.description}"
