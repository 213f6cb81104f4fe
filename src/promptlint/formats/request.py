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
    stats, reserved = measured.stats, measured.request.max_output_tokens
    yield f"{style(plain(stats.model or 'Unnamed model'), bold=True)}: {stats.total_tokens:,} input tokens"
    if stats.remaining_tokens is None:
        yield "  Room left: unknown; name the model with --model, or give its window under `models` in the config"
    elif stats.remaining_tokens < 0:
        yield style(
            f"  Room left: none, {-stats.remaining_tokens:,} over the window of {stats.context_window:,}", "red"
        )
    else:
        answer = f", with up to {reserved:,} asked for the answer" if reserved else ""
        yield f"  Room left: {stats.remaining_tokens:,} of {stats.context_window:,}{answer}"
    reported = []
    if prompt := stats.observed_prompt_tokens:
        cached = f" ({stats.observed_cached_tokens:,} from the cache)" if stats.observed_cached_tokens else ""
        reported.append(f"{prompt:,} input tokens{cached}")
    if stats.observed_completion_tokens is not None:
        reported.append(f"{stats.observed_completion_tokens:,} output tokens")
    if reported:
        gap = f"; the count is off by {stats.total_tokens / prompt - 1:+.1%}" if prompt else ""
        yield f"  Reported: {' and '.join(reported)}{gap}"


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
    if not clearing.configured:
        verb = "is not set, and could save"
    else:
        verb = "clears" if clearing.applies else "is not triggered yet, and would clear"
    return f"  {clearing.edit} {verb} {clearing.tokens:,} tokens: {clearing.description}"
