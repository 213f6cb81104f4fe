"""The two ways to count the parts of a request: as its provider bills them, and by `chars4`."""

import json
from contextlib import suppress
from typing import Any

from promptlint.stats.blocks import ContentBlock, flatten, to_json
from promptlint.stats.framing import Framing, framing_of
from promptlint.stats.media import media_tokens
from promptlint.stats.messages import ChatMessage
from promptlint.stats.request import Request
from promptlint.tokens.models import Model
from promptlint.tokens.tokenizers import Tokenizer

# Encrypted text is known only by its length: (base64 characters of the envelope, and per token within it).
_ENCRYPTED_SIZES = {"anthropic": (300, 5.0), "openai": (900, 5.5)}
_DEFAULT_ENCRYPTED_SIZE = (100, 4.8)


class PartCounter:
    """Counts the parts of a request as its provider bills them."""

    def __init__(self, request: Request, model: Model, tokenizer: Tokenizer) -> None:
        self.model = model
        self.tokenizer = tokenizer
        self.framing = framing_of(model, request)
        self.media_resolution = request.media_resolution

    def count(self, text: str) -> int:
        return self.tokenizer.measure(text) if text else 0  # uncached: a key costs more than a short count

    def count_frame(self, message: ChatMessage) -> int:
        """Count the tokens that wrap a message, such as its role."""
        frame = self.framing.result if message.role == "tool" else self.framing.message
        return frame + self.count(message.name)

    def count_text(self, block: ContentBlock) -> int:
        """Count a text. Visible thinking may be only a summary, so its encrypted form counts if that is longer."""
        if not block.data:
            return self.count(block.text)
        envelope, per_token = _ENCRYPTED_SIZES.get(self.model.provider, _DEFAULT_ENCRYPTED_SIZE)
        return max(self.count(block.text), round((len(block.data) - envelope) / per_token))

    def count_call(self, block: ContentBlock) -> int:
        if self.model.provider == "openai":
            return self.framing.call + self.count(f"{block.name} {to_json(block.value or '')}")
        arguments = _parse_arguments(block.value)
        argument_count = len(arguments) if isinstance(arguments, dict) else 1
        overhead = self.framing.call + self.framing.argument * argument_count
        return overhead + self.count(f"{block.name} {flatten(arguments)}")

    def count_media(self, block: ContentBlock) -> int:
        return media_tokens(block, self.model, self.media_resolution)


class Chars4Counter(PartCounter):
    """Gives the figures of the nagents package, for those who compare with it."""

    def __init__(self, request: Request, model: Model, tokenizer: Tokenizer) -> None:
        super().__init__(request, model, tokenizer)
        self.framing = Framing()

    def count_frame(self, message: ChatMessage) -> int:
        return 4 + len(message.name) // 4 + len(message.call_id) // 4

    def count_text(self, block: ContentBlock) -> int:
        return max(1, super().count_text(block))

    def count_call(self, block: ContentBlock) -> int:
        arguments = _parse_arguments(block.value)
        return 4 + len(block.name) // 4 + (len(json.dumps(arguments, default=str)) // 4 if arguments else 0)

    def count_media(self, block: ContentBlock) -> int:
        return max(100, len(block.data) // 16) if block.data else 10


def _parse_arguments(arguments: Any) -> Any:
    if isinstance(arguments, str):
        with suppress(ValueError):  # a custom tool takes free text
            return json.loads(arguments)
    return arguments
