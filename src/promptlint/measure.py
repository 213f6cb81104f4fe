"""Gives loaded contexts their tokenizer, budget and window."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from promptlint import progress
from promptlint.advice.classify import Verdict, advise
from promptlint.advice.reasons import Reason, mark_as_kept
from promptlint.config import DEFAULT_BUDGET
from promptlint.model import Context, Piece, Section
from promptlint.model.pieces import INSTRUCTION_KINDS, UNMOVABLE_KINDS
from promptlint.scan import Scope
from promptlint.text.generated import end_before_generated, find_generated_blocks
from promptlint.text.outline import Span, outline
from promptlint.tokens import tokenizer_for
from promptlint.tokens.apportion import apportion
from promptlint.tokens.apps import bill_app
from promptlint.tokens.models import Model, find_model
from promptlint.tokens.tokenizers import Tokenizer
from promptlint.tokens.tools import render_tool
from promptlint.tree.secrets import is_secret


class TokenizerMeter:
    """The model's `Meter`: counts a piece and its sections with one tokenizer."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer

    def count(self, text: str) -> int:
        progress.tick()
        return self.tokenizer.count_part(text) if text else 0

    def tokens_by_span(self, piece: Piece) -> Mapping[Span, int]:
        """The piece's own count is shared out, so that its sections add up to it exactly."""
        if not _has_sections(piece) or piece.secret:
            return {}
        spans = outline(piece.body, tags=piece.kind == "system_prompt")
        stretches = _list_stretches(spans)
        weights: list[float] = [1]
        if len(stretches) > 1:
            weights = [self.tokenizer.weigh(piece.body[start:end]) for start, end in stretches]
        before = {0: 0}
        for (start, end), share in zip(stretches, apportion(piece.body_tokens, weights), strict=True):
            before[end] = before[start] + share
        return {span: before[span.end] - before[span.start] for span in spans}

    def sections(self, piece: Piece) -> tuple[Section, ...]:
        if not _has_sections(piece):
            return ()
        if piece.secret:  # its comment lines would read as headings, and reach reports
            return (_secret_section(piece),)
        sections = _make_sections(piece)
        if piece.kind in UNMOVABLE_KINDS:
            return tuple(mark_as_kept(section, Reason.IS_UNMOVABLE) for section in sections)
        if piece.kind in INSTRUCTION_KINDS and not piece.partial:
            return _mark_generated_sections(sections, piece.file_text)
        return tuple(sections)


def _has_sections(piece: Piece) -> bool:
    return bool(piece.body) and piece.kind not in ("listing", "tool") and not piece.output_schema


def _list_stretches(spans: Sequence[Span]) -> list[tuple[int, int]]:
    """Cut a text at each offset where a span starts or ends."""
    boundaries = {span.start for span in spans} | {span.end for span in spans}
    return list(pairwise(sorted(boundaries)))


def _make_sections(piece: Piece) -> list[Section]:
    """Give each span of a piece's outline its lines, tokens and advice."""
    spans = tuple(piece.tokens_by_span)
    lines_before = {0: 0}
    for start, end in _list_stretches(spans):
        lines_before[end] = lines_before[start] + piece.body.count("\n", start, end)

    def first_line(offset: int) -> int:
        return piece.line_of(lines_before[offset] + _count_blank_lines(piece.body, offset))

    sections: list[Section] = []
    for span, verdict in zip(spans, _advise_on(piece, spans), strict=True):
        headings_above = () if span.parent is None else sections[span.parent].trail
        line = first_line(span.start)
        end_line = piece.end_line if span.end == len(piece.body) else first_line(span.end) - 1
        section = Section(
            heading=span.heading,
            level=span.level,
            line=line,
            end_line=max(line, end_line),
            tokens=piece.tokens_by_span[span],
            advice=verdict.advice,
            reason=verdict.reason,
            probability=verdict.probability,
            kind=verdict.kind,
            trigger=verdict.trigger,
            trail=(*headings_above, span.heading),
            parent=span.parent,
            start=span.start,
            end=span.end,
        )
        sections.append(section)
    return sections


def _secret_section(piece: Piece) -> Section:
    """Make one section, with no heading, of a whole file of secrets."""
    return Section(
        heading="",
        level=0,
        line=piece.line,
        end_line=piece.end_line,
        tokens=piece.body_tokens,
        advice="keep",
        reason=Reason.IS_SECRET,
        trail=("",),
        parent=None,
        start=0,
        end=len(piece.body),
    )


def _count_blank_lines(text: str, start: int) -> int:
    end = start
    while end < len(text) and text[end] in "\ufeff \t\r\n":
        end += 1
    return text.count("\n", start, end)


def _advise_on(piece: Piece, spans: Sequence[Span]) -> Sequence[Verdict]:
    if piece.load == "on-demand":
        return [Verdict("keep", Reason.LOADS_ON_DEMAND)] * len(spans)
    return advise(piece.body, tuple(spans), piece.path, in_app=piece.kind == "system_prompt")[1:]


def _mark_generated_sections(sections: list[Section], source: str) -> tuple[Section, ...]:
    """Advise against moving generated text. Its markers are often comments, so they are sought in the whole file."""
    for block in find_generated_blocks(source):
        for index, section in enumerate(sections):
            if block.line <= section.line <= block.end_line:
                sections[index] = section._replace(advice="keep", reason=Reason.IS_GENERATED, probability=0)
            elif (
                section.advice == "move"
                and section.line < block.line <= section.end_line
                and block.line <= end_before_generated(source, section.line, section.end_line)
            ):
                sections[index] = section._replace(advice="review", reason=Reason.IS_PARTLY_GENERATED)
    return tuple(sections)


def measure(context: Context, scope: Scope, tokenizer: str) -> Context:
    """Prepare a loaded context for counting, and set its budget and window. Tokens are counted when asked for."""
    # Claude's tokenizers and preambles differ too much by model for one of them to stand in.
    provider = "" if context.provider == "anthropic" else context.provider
    model = find_model(context.model, scope.config.models, provider=provider)
    if tokenizer == "api" and not model.is_claude:
        tokenizer = "exact"  # the report's notes say so
    meter = TokenizerMeter(tokenizer_for(tokenizer, model, scope.cache))
    if context.kind == "app":  # an agent pays the preamble for its own tools anyway
        context = bill_app(context, model, meter.tokenizer)
    pieces = [_measure_piece(piece, scope, model, meter) for piece in context.pieces]
    prepare = getattr(meter.tokenizer, "prepare", None)
    if prepare:  # a remote tokenizer counts short texts in one call
        prepare(
            text for piece in pieces if piece.load == "always" for text in (piece.body, piece.prefix + piece.suffix)
        )
    budget = scope.config.budget_for(context.name)
    return replace(
        context,
        pieces=tuple(pieces),
        budget=DEFAULT_BUDGET if budget is None else budget,
        budget_is_default=budget is None,
        context_window=model.context_window,
        tokenizer_family=meter.tokenizer.family,
        meter=meter,
    )


def _measure_piece(piece: Piece, scope: Scope, model: Model, meter: TokenizerMeter) -> Piece:
    body = piece.body
    if piece.tool and not (body or piece.provider_type):
        body = render_tool(piece.tool, model, meter.tokenizer.name)
    return replace(
        piece,
        body=body,
        meter=meter,
        local=scope.tree.is_ignored(piece.path),
        secret=piece.secret or is_secret(piece.path),
    )
