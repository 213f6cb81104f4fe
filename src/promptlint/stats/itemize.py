"""Breaks a request into counted items."""

import json
from collections.abc import Iterable, Sequence

from promptlint.model import Tool
from promptlint.stats.counting import Chars4Counter, Counter
from promptlint.stats.framing import built_in_tokens, is_dated, thinking_kept_since
from promptlint.stats.items import Item
from promptlint.stats.messages import Message
from promptlint.stats.request import Request
from promptlint.stats.shapes import as_object, text_of
from promptlint.tokens.models import Model
from promptlint.tokens.tokenizers import Tokenizer
from promptlint.tokens.tools import preamble_tokens, read_tools, render_tool

_HISTORY = {"user": "history_user", "assistant": "history_assistant", "tool": "history_tool"}
_PROMPT_LABELS = {"system_prompt": "system prompt", "instructions": "instructions", "skills": "skills"}


def itemize(request: Request, model: Model, tokenizer: Tokenizer) -> tuple[list[Item], list[str]]:
    """The items that reach the model, and notes on what could not be counted."""
    bill = _Bill(request, (Chars4Counter if tokenizer.name == "chars4" else Counter)(request, model, tokenizer))
    bill.add_tools()
    bill.add_prompts()
    bill.add_history()
    notes = [f"not counted: {what}" for what in dict.fromkeys(bill.uncounted)]
    if bill.unseen_media:
        notes.append(f"counted at a small, usual size: {bill.unseen_media:,} of the media, given by address or id")
    return [item for item in bill.items if item.tokens], notes


class _Bill:
    def __init__(self, request: Request, counter: Counter) -> None:
        self.request = request
        self.counter = counter
        self.framing = counter.framing
        self.items: list[Item] = []
        self.uncounted = [_held(key) for key in request.stored]
        self.unseen_media = 0
        self.deferred: dict[str, Tool] = {}
        self.calls: dict[str, tuple[str, int]] = {}  # by id: the tool, and the number of the call
        self.uses = 0

    def add_tools(self) -> None:
        model, method = self.counter.model, self.counter.tokenizer.name
        for at, value in enumerate(self.request.tools):
            where = f"tools[{at}]"
            definition = as_object(value, where)
            kind = text_of(definition, where, "type")
            tools = read_tools(definition, certain=True)
            if not tools or is_dated(kind):  # the provider's own
                tokens = None if method == "chars4" else built_in_tokens(kind, model)
                if tokens is None:
                    self.uncounted.append(f"the provider's own tool `{kind or next(iter(definition), where)}`")
                self.items.append(Item("tools", "tool", f"tool {kind}", where, tokens or 0))
                continue
            self.deferred |= {tool.name: tool for tool, deferred in tools if deferred}
            self._add_definitions((tool for tool, deferred in tools if not deferred), where)
        if self.request.tools:
            added = preamble_tokens(model, method, forced=self.request.forces_tool) + self.framing.tools
            added += self.framing.deferring if self.deferred else 0
            self.items.append(Item("tools", "added", "the provider's tool preamble", "tools", added))

    def add_prompts(self) -> None:
        for component, message in self.request.prompts:
            self._add_message(message, component, _PROMPT_LABELS[component], 0, turn=0)
        if (schema := self.request.output_schema) and self.framing.schema:
            separators = (",", ":") if self.counter.model.provider == "openai" else None
            tokens = self.counter.count(json.dumps(schema, ensure_ascii=False, separators=separators))
            self.items.append(Item("instructions", "text", "output schema", "format", tokens + self.framing.schema))
        self.items.append(Item("instructions", "added", "the thinking preamble", "thinking", self.framing.thinking))

    def add_history(self) -> None:
        messages = _since_summary(self.request.messages)
        # The frames of the request and of its prompts go to the first message, so that a prompt counts as its text.
        opening = self.framing.request + self.framing.system * len(self.request.prompts)
        turn = 1
        for at, message in enumerate(messages):
            # Text beside tool results, such as a reminder, goes on with the same turn.
            if message.role == "user" and at > 0 and messages[at - 1].where != message.where:
                turn += 1
            component = _HISTORY.get(message.role, "history_other")
            frame = self.counter.frame(message) + (0 if at else opening)
            self._add_message(message, component, f"{message.role} message", frame, turn)
        since = thinking_kept_since(self.counter.model, self.request, turn)
        self.items = [item for item in self.items if item.kind != "thinking" or item.turn >= since]

    def _add_message(self, message: Message, component: str, label: str, tokens: int, turn: int) -> None:
        counter, where, add = self.counter, message.where, self.items.append
        kind, tool, use = "text", "", None
        if message.role == "tool":
            tool, use = self.calls.get(message.call_id, (message.name, None))
            tool = message.name or tool
            kind, label = "result", f"result of {tool or 'a tool'}"
            component = "skills" if tool.lower() == "skill" else component
        for block in message.blocks:
            if block.kind == "call":
                self.calls[block.call_id] = (block.name, self.uses)
                called = f"call to {block.name}"
                add(Item(component, "call", called, where, counter.call(block), turn, block.name, self.uses))
                self.uses += 1
            elif block.kind == "media":
                if not block.data:
                    self.unseen_media += 1
                add(Item("media", "media", block.name or "file", where, counter.media(block), turn, tool, use))
            elif block.kind == "thinking":
                add(Item(component, "thinking", "thinking", where, counter.text(block), turn))
            elif block.kind == "definitions":
                self._add_definitions((found for found, _ in read_tools(block.value, certain=True)), where, turn)
                add(Item("tools", "added", "the provider's tool preamble", where, self.framing.more_tools, turn))
            elif block.kind == "stored":
                self.uncounted.append(_held(block.name))
            elif block.kind == "reference":
                loaded = [self.deferred.pop(block.name)] if block.name in self.deferred else []
                self._add_definitions(loaded, where, turn)
            else:
                tokens += counter.text(block)
        add(Item(component, kind, label, where, tokens, turn, tool, use))

    def _add_definitions(self, tools: Iterable[Tool], where: str, turn: int = 0) -> None:
        for tool in tools:
            text = render_tool(tool, self.counter.model, self.counter.tokenizer.name)
            self.items.append(Item("tools", "tool", f"tool {tool.name}", where, self.counter.count(text), turn))


def _held(key: str) -> str:
    return f"what the provider holds for `{key}`"


def _since_summary(messages: Sequence[Message]) -> Sequence[Message]:
    """Providers drop all that comes before the last compaction block."""
    for at in reversed(range(len(messages))):
        blocks = messages[at].blocks
        if summaries := [index for index, block in enumerate(blocks) if block.kind == "summary"]:
            return [messages[at]._replace(blocks=blocks[summaries[-1] :]), *messages[at + 1 :]]
    return messages
