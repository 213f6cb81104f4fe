"""Prepares the pieces of an app for counting: each as the provider bills it, with what the provider adds."""

from dataclasses import replace

from promptlint.model import BuiltIn, Context, Piece, Tool
from promptlint.tokens import additions
from promptlint.tokens.models import Model
from promptlint.tokens.tokenizers import Tokenizer
from promptlint.tokens.tools import render_tool

UNDER_A_CONDITION = "when the app offers it"  # unlike a deferred tool, it adds nothing until then
_UNKNOWN_CLAUDE = "what Claude adds for tools, since the model is known only at run time"


def bill_app(app: Context, model: Model, tokenizer: Tokenizer) -> Context:
    pieces = [_bill_piece(piece, model, tokenizer) for piece in app.pieces]
    uncounted = [name for name in app.uncounted if name != _UNKNOWN_CLAUDE]
    for piece in pieces:
        if piece.provider_type and piece.load == "always" and not piece.unseen_tokens:
            uncounted.append(f"the provider's own tool `{piece.provider_type}`")
    tools = [index for index, piece in enumerate(pieces) if piece.tool and piece.load == "always"]
    if tools:
        deferring = any(
            piece.tool and piece.load == "on-demand" and piece.when != UNDER_A_CONDITION for piece in pieces
        )
        chat_api = app.chat_api and model.provider == "openai" and bool(model.name)
        added = additions.added_for_tools(
            model, tokenizer.name, forced=app.forces_tool, chat_api=chat_api, deferring=deferring
        )
        pieces[tools[0]] = replace(pieces[tools[0]], hidden_tokens=added)
        if app.provider == "anthropic" and not model.provider:
            uncounted.append(_UNKNOWN_CLAUDE)
    return replace(app, pieces=tuple(pieces), uncounted=tuple(dict.fromkeys(uncounted)))


def _bill_piece(piece: Piece, model: Model, tokenizer: Tokenizer) -> Piece:
    if piece.provider_type:
        return replace(piece, unseen_tokens=additions.built_in_tokens(piece.provider_type, model) or 0)
    if piece.output_schema:
        added = additions.added_for_output_schema(model, tokenizer.name)
        body = additions.render_output_schema(piece.output_schema, model) if added else ""
        return replace(piece, body=body, hidden_tokens=added)
    if piece.built_in:
        body = _render_own_part(piece.tool, model, tokenizer) if piece.tool else piece.body
        return replace(piece, body=body, unseen_tokens=_choose_size(piece.built_in, model, tokenizer))
    return piece


def _render_own_part(tool: Tool, model: Model, tokenizer: Tokenizer) -> str:
    """What the app itself gives a tool that its framework writes."""
    return render_tool(tool, model, tokenizer.name) if tool.parameters else f"{tool.name} {tool.description}".strip()


def _choose_size(sizes: BuiltIn, model: Model, tokenizer: Tokenizer) -> int:
    if tokenizer.family.startswith("claude"):
        return sizes.claude_3 if tokenizer.family == "claude-3" else sizes.claude_4_7
    return sizes.openai if model.provider == "openai" else sizes.other
