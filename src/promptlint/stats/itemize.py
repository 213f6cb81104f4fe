"""Breaks a request into counted items."""

from collections.abc import Iterable, Sequence

from promptlint.model import Tool
from promptlint.stats.blocks import ContentBlock
from promptlint.stats.counting import Chars4Counter, PartCounter
from promptlint.stats.framing import thinking_kept_since
from promptlint.stats.items import Item
from promptlint.stats.messages import ChatMessage
from promptlint.stats.request import Request
from promptlint.stats.shapes import Json, as_object, text_of
from promptlint.tokens.additions import (
    added_for_output_schema,
    added_for_tools,
    built_in_tokens,
    is_dated,
    render_output_schema,
)
from promptlint.tokens.models import Model
from promptlint.tokens.tokenizers import Tokenizer
from promptlint.tokens.tools import read_tools, render_tool

_HISTORY = {"user": "history_user", "assistant": "history_assistant", "tool": "history_tool"}
_PROMPT_LABELS = {"system_prompt": "system prompt", "instructions": "instructions", "skills": "skills"}


def itemize(request: Request, model: Model, tokenizer: Tokenizer) -> tuple[list[Item], list[str]]:
    """The items that reach the model, and notes on what could not be counted."""
    counter_class = Chars4Counter if tokenizer.name == "chars4" else PartCounter
    itemizer = _Itemizer(request, counter_class(request, model, tokenizer))
    itemizer.add_tools()
    itemizer.add_prompts()
    itemizer.add_history()
    notes = [f"not counted: {what}" for what in dict.fromkeys(itemizer.uncounted)]
    if itemizer.unseen_media:
        notes.append(f"counted at a small, usual size: {itemizer.unseen_media:,} of the media, given by address or id")
    return [item for item in itemizer.items if item.tokens], notes


class _Itemizer:
    """Collects the items of a request: first its tools, then its prompts, then its history."""

    def __init__(self, request: Request, counter: PartCounter) -> None:
        self.request = request
        self.counter = counter
        self.framing = counter.framing
        self.items: list[Item] = []
        self.uncounted = [describe_stored(key) for key in request.stored]
        self.unseen_media = 0
        self.deferred: dict[str, Tool] = {}
        self.calls: dict[str, tuple[str, int]] = {}  # by id: the tool, and the number of the call
        self.uses = 0

    def add_tools(self) -> None:
        for index, value in enumerate(self.request.tools):
            where = f"tools[{index}]"
            self._add_tool(as_object(value, where), where)
        if self.request.tools:
            model, tokenizer = self.counter.model, self.counter.tokenizer
            forced, chat_api = self.request.forces_tool, self.request.api == "chat"
            added = added_for_tools(
                model, tokenizer.name, forced=forced, chat_api=chat_api, deferring=bool(self.deferred)
            )
            self.items.append(Item("tools", "added", "the provider's tool preamble", "tools", added))

    def _add_tool(self, definition: Json, where: str) -> None:
        kind = text_of(definition, where, "type")
        tools = read_tools(definition, certain=True)
        if not tools or is_dated(kind):
            self._add_built_in_tool(definition, kind, where)
            return
        for tool, is_deferred in tools:
            if is_deferred:
                self.deferred[tool.name] = tool
            else:
                self._add_definitions([tool], where)

    def _add_built_in_tool(self, definition: Json, kind: str, where: str) -> None:
        tokens = None
        if self.counter.tokenizer.name != "chars4":
            tokens = built_in_tokens(kind, self.counter.model)
        if tokens is None:
            name = kind or next(iter(definition), where)  # Gemini names it by its only key
            self.uncounted.append(f"the provider's own tool `{name}`")
        self.items.append(Item("tools", "tool", f"tool {kind}", where, tokens or 0))

    def add_prompts(self) -> None:
        for component, message in self.request.prompts:
            self._add_message(message, component, _PROMPT_LABELS[component], 0, turn=0)
        schema = self.request.output_schema
        if schema and (added := added_for_output_schema(self.counter.model, self.counter.tokenizer.name)):
            tokens = self.counter.count(render_output_schema(schema, self.counter.model))
            self.items.append(Item("instructions", "text", "output schema", "format", tokens + added))
        self.items.append(Item("instructions", "added", "the thinking preamble", "thinking", self.framing.thinking))

    def add_history(self) -> None:
        messages = _drop_compacted(self.request.messages)
        # The frames of the request and of its prompts go to the first message, so that a prompt counts as its text.
        opening = self.framing.request + self.framing.system * len(self.request.prompts)
        turn = 1
        for at, message in enumerate(messages):
            # Text beside tool results, such as a reminder, goes on with the same turn.
            if message.role == "user" and at > 0 and messages[at - 1].where != message.where:
                turn += 1
            component = _HISTORY.get(message.role, "history_other")
            frame = self.counter.count_frame(message)
            if at == 0:
                frame += opening
            self._add_message(message, component, f"{message.role} message", frame, turn)
        since = thinking_kept_since(self.counter.model, self.request, turn)
        self.items = [item for item in self.items if item.kind != "thinking" or item.turn >= since]

    def _add_message(self, message: ChatMessage, component: str, label: str, tokens: int, turn: int) -> None:
        """Add one item for a message's text and its frame of `tokens`, and one for each of its other blocks."""
        kind, tool, use = "text", "", None
        if message.role == "tool":
            called_tool, use = self.calls.get(message.call_id, ("", None))
            tool = message.name or called_tool
            kind = "result"
            label = f"result of {tool or 'a tool'}"
            if tool.lower() == "skill":
                component = "skills"
        for block in message.blocks:
            if block.kind in ("text", "encrypted", "summary", "result"):
                tokens += self.counter.count_text(block)
            elif block.kind == "media":
                if not block.data:
                    self.unseen_media += 1
                size = self.counter.count_media(block)
                self.items.append(Item("media", "media", block.name or "file", message.where, size, turn, tool, use))
            else:
                self._add_block(block, component, message.where, turn)
        self.items.append(Item(component, kind, label, message.where, tokens, turn, tool, use))

    def _add_block(self, block: ContentBlock, component: str, where: str, turn: int) -> None:
        if block.kind == "call":
            self.calls[block.call_id] = (block.name, self.uses)
            label = f"call to {block.name}"
            tokens = self.counter.count_call(block)
            self.items.append(Item(component, "call", label, where, tokens, turn, block.name, self.uses))
            self.uses += 1
        elif block.kind == "thinking":
            self.items.append(Item(component, "thinking", "thinking", where, self.counter.count_text(block), turn))
        elif block.kind == "definitions":
            self._add_definitions([tool for tool, _ in read_tools(block.value, certain=True)], where, turn)
            preamble = Item("tools", "added", "the provider's tool preamble", where, self.framing.more_tools, turn)
            self.items.append(preamble)
        elif block.kind == "stored":
            self.uncounted.append(describe_stored(block.name))
        elif block.kind == "reference" and block.name in self.deferred:
            self._add_definitions([self.deferred.pop(block.name)], where, turn)

    def _add_definitions(self, tools: Iterable[Tool], where: str, turn: int = 0) -> None:
        for tool in tools:
            text = render_tool(tool, self.counter.model, self.counter.tokenizer.name)
            self.items.append(Item("tools", "tool", f"tool {tool.name}", where, self.counter.count(text), turn))


def describe_stored(key: str) -> str:
    return f"what the provider holds for `{key}`"


def _drop_compacted(messages: Sequence[ChatMessage]) -> Sequence[ChatMessage]:
    """Drop everything before the last compaction block, as providers do."""
    for at in reversed(range(len(messages))):
        blocks = messages[at].blocks
        if summaries := [index for index, block in enumerate(blocks) if block.kind == "summary"]:
            return [messages[at]._replace(blocks=blocks[summaries[-1] :]), *messages[at + 1 :]]
    return messages
