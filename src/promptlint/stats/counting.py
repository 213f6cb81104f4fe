"""The two ways to count the parts of a request: as its provider bills them, and by `chars4`."""

import json
from contextlib import suppress
from typing import Any

from promptlint.stats.blocks import Block, flatten, to_json
from promptlint.stats.framing import Framing, framing_of
from promptlint.stats.media import media_tokens
from promptlint.stats.messages import Message
from promptlint.stats.request import Request
from promptlint.tokens.models import Model
from promptlint.tokens.tokenizers import Tokenizer

# Encrypted text is known only by its length: (base64 characters of the envelope, and per token within it).
_SEALED = {"anthropic": (300, 5.0), "openai": (900, 5.5)}
_SEALED_OTHERWISE = (100, 4.8)


class Counter:
    def __init__(self, request: Request, model: Model, tokenizer: Tokenizer) -> None:
        self.model = model
        self.tokenizer = tokenizer
        self.framing = framing_of(model, request)
        self.media_resolution = request.media_resolution

    def count(self, text: str) -> int:
        return self.tokenizer.measure(text) if text else 0  # past the cache, whose keys cost more than short texts do

    def frame(self, message: Message) -> int:
        frame = self.framing.result if message.role == "tool" else self.framing.message
        return frame + self.count(message.name)

    def text(self, block: Block) -> int:
        """What is shown of thinking may be a summary, so the sealed whole counts where it is longer."""
        if not block.data:
            return self.count(block.text)
        envelope, per_token = _SEALED.get(self.model.provider, _SEALED_OTHERWISE)
        return max(self.count(block.text), round((len(block.data) - envelope) / per_token))

    def call(self, block: Block) -> int:
        if self.model.provider == "openai":
            return self.framing.call + self.count(f"{block.name} {to_json(block.value or '')}")
        arguments = _parsed(block.value)
        each = self.framing.argument * (len(arguments) if isinstance(arguments, dict) else 1)
        return self.framing.call + each + self.count(f"{block.name} {flatten(arguments)}")

    def media(self, block: Block) -> int:
        return media_tokens(block, self.model, self.media_resolution)


class Chars4Counter(Counter):
    """Gives the figures of the nagents package, for those who compare with it."""

    def __init__(self, request: Request, model: Model, tokenizer: Tokenizer) -> None:
        super().__init__(request, model, tokenizer)
        self.framing = Framing()

    def frame(self, message: Message) -> int:
        return 4 + len(message.name) // 4 + len(message.call_id) // 4

    def text(self, block: Block) -> int:
        return max(1, super().text(block))

    def call(self, block: Block) -> int:
        arguments = _parsed(block.value)
        return 4 + len(block.name) // 4 + (len(json.dumps(arguments, default=str)) // 4 if arguments else 0)

    def media(self, block: Block) -> int:
        return max(100, len(block.data) // 16) if block.data else 10


def _parsed(arguments: Any) -> Any:
    if isinstance(arguments, str):
        with suppress(ValueError):  # a custom tool takes free text
            return json.loads(arguments)
    return arguments
