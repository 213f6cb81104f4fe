"""What `stats` prints about a saved request."""

import json
from collections.abc import Iterator, Sequence

from click import style

from promptlint.formats.breakdown import BAR_WIDTH
from promptlint.formats.json import finding_as_dict
from promptlint.formats.plain import columns, format_price, plain
from promptlint.formats.text import finding_lines, join_blocks, note_lines
from promptlint.model import Finding
from promptlint.stats.edits import Clearing
from promptlint.stats.summary import ContextStats, Measured
from promptlint.tokens.prices import PRICES_DATE


def render_json(measured: Measured, findings: Sequence[Finding]) -> str:
    return json.dumps(measured.stats.as_dict() | {"findings": list(map(finding_as_dict, findings))}) + "\n"


def render_text(measured: Measured, findings: Sequence[Finding], *, price: bool, everything: bool) -> str:
    stats = measured.stats
    heading = list(_heading_lines(measured))
    if price:
        heading.append(_price_line(stats))
    components = [(*_figures(part.tokens, stats), _bar(part.tokens, stats), part.label) for part in stats.components]
    blocks = [heading, columns(components, ">><<")]
    if stats.largest:
        rows = [
            (*_figures(item.tokens, stats), plain(item.label[:60]), style(item.where, dim=True))
            for item in stats.largest
        ]
        blocks.append([style("Largest items", bold=True), *columns(rows, ">><<")])
    if stats.clearings:
        lines = [_clearing_line(clearing) for clearing in stats.clearings]
        blocks.append([style("Context editing", bold=True), *lines])
    blocks.append([line for finding in findings for line in finding_lines(finding)])
    blocks.append([*note_lines(stats.notes, everything), f"Tokenizer: {stats.estimate_method}."])
    return join_blocks(blocks)


def _heading_lines(measured: Measured) -> Iterator[str]:
    stats = measured.stats
    left = measured.uncleared_tokens
    edited = f", or {left:,} after its context edits" if left != stats.total_tokens else ""
    yield f"{style(plain(stats.model or 'Unnamed model'), bold=True)}: {stats.total_tokens:,} input tokens{edited}"
    yield _room_line(measured)
    if stats.observed_prompt_tokens or stats.observed_completion_tokens is not None:
        yield _usage_line(measured)


def _room_line(measured: Measured) -> str:
    window, reserved = measured.stats.context_window, measured.request.max_output_tokens
    if window is None:
        return "  Room left: unknown; name the model with --model, or give its window under `models` in the config"
    room = window - measured.window_tokens
    if room < 0:
        return style(f"  Room left: none, {-room:,} over the window of {window:,}", fg="red")
    answer = f", with up to {reserved:,} asked for the answer" if reserved else ""
    return f"  Room left: {room:,} of {window:,}{answer}"


def _usage_line(measured: Measured) -> str:
    """Set the usage that the response reported beside our own count."""
    usage = measured.usage
    figures = []
    remark = ""
    if usage.prompt_tokens:
        cached = f" ({usage.cached_tokens:,} from the cache)" if usage.cached_tokens else ""
        figures.append(f"{usage.prompt_tokens:,} input tokens{cached}")
        error = measured.uncleared_tokens / usage.prompt_tokens - 1
        remark = ", after compaction" if measured.compacts else f"; the count is off by {error:+.1%}"
    if usage.completion_tokens is not None:
        figures.append(f"{usage.completion_tokens:,} output tokens")
    return f"  Reported: {' and '.join(figures)}{remark}"


def _price_line(stats: ContextStats) -> str:
    if stats.price is None:
        return "  1,000 requests: unknown for this model"
    return f"  1,000 requests: {format_price(*stats.price)} (input only, list prices of {PRICES_DATE})"


def _figures(tokens: int, stats: ContextStats) -> tuple[str, str]:
    return f"  {tokens:,}", f"{tokens / max(1, stats.total_tokens):.0%}"


def _bar(tokens: int, stats: ContextStats) -> str:
    return style("█" * round(BAR_WIDTH * tokens / max(1, stats.total_tokens)), fg="cyan")


def _clearing_line(clearing: Clearing) -> str:
    if not clearing.tokens:
        return f"  {clearing.edit} has nothing to clear"
    if not clearing.configured:
        verb = "is not set, and could save"
    elif clearing.applies:
        verb = "clears"
    else:
        verb = "is not triggered yet, and would clear"
    return f"  {clearing.edit} {verb} {clearing.tokens:,} tokens: {clearing.description}"
