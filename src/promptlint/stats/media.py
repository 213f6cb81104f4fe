"""Estimates media by its size: pixels for images, pages for PDFs, bytes for the rest."""

import re
from binascii import a2b_base64
from io import BytesIO
from math import ceil, sqrt

from promptlint.stats.blocks import Block
from promptlint.tokens.models import Model

_USUAL_IMAGE = (1024, 768)  # for an image that is given by address, or whose header cannot be read
_BYTES_PER_PAGE = 50_000  # for a PDF whose pages cannot be counted, since their objects are compressed
_TOKENS_PER_PAGE = {"anthropic": 2000, "openai": 700}
_PATCH_FACTORS = {"gpt-4.1-mini": 1.62, "gpt-4.1-nano": 2.46, "o4-mini": 1.72, "gpt-5-mini": 1.2, "gpt-5-nano": 1.5}
_AUDIO_BYTES_PER_SECOND = 16_000  # 128 kbit/s
_VIDEO_BYTES_PER_SECOND = 125_000  # 1 Mbit/s


def media_tokens(block: Block, model: Model) -> int:
    kind = block.name.partition("/")[0]
    size = len(block.data) * 3 // 4
    gemini_3 = model.provider == "google" and model.version >= (3, 0)
    if kind == "image":
        return _image_tokens(model, *_pixels(block.data), block.value)
    if kind == "audio":
        rate = 32 if model.provider == "google" else 10
        return rate * max(1, ceil(size / _AUDIO_BYTES_PER_SECOND))
    if kind == "video":
        return (100 if gemini_3 else 295) * max(1, ceil(size / _VIDEO_BYTES_PER_SECOND))
    if block.name == "application/pdf":
        pages = len(re.findall(rb"/Type\s?/Page\b", _decode(block.data))) or max(1, round(size / _BYTES_PER_PAGE))
        return pages * _TOKENS_PER_PAGE.get(model.provider, 560 if gemini_3 else 258)
    return max(1, size // 4)


def _decode(data: str) -> bytes:
    try:
        return a2b_base64(data.replace("-", "+").replace("_", "/") + "==")  # Gemini's SDK writes the URL-safe kind
    except ValueError:
        return b""


def _pixels(data: str) -> tuple[float, float]:
    import imagesize  # type: ignore[import-untyped]

    width, height = imagesize.get(BytesIO(_decode(data)))
    return (width, height) if 0 < min(width, height) <= max(width, height) < 2**32 else _USUAL_IMAGE


def _image_tokens(model: Model, width: float, height: float, detail: object) -> int:
    """By each provider's vision guide."""
    if model.provider == "google":
        return 1120 if model.version >= (3, 0) else 258 * ceil(width / 768) * ceil(height / 768)
    if model.provider == "anthropic":
        edge, most = (2576, 4784) if model.version >= (4, 7) else (1568, 1568)
        scale = min(1, edge / max(width, height))
        return _patches(width * scale, height * scale, 28, most)
    factors = [factor for name, factor in _PATCH_FACTORS.items() if model.name.startswith(name)]
    if factors or model.version >= (5, 2):
        return ceil(max(factors, default=1.2) * _patches(width, height, 32, 10_000 if detail == "original" else 1536))
    scale = min(1, 2048 / max(width, height), 768 / min(width, height))
    tiles = 0 if detail == "low" else ceil(width * scale / 512) * ceil(height * scale / 512)
    return (70 if model.version >= (5, 0) else 85) * (1 + 2 * tiles)


def _patches(width: float, height: float, side: int, most: int) -> int:
    scale = min(1, sqrt(most * side * side / (width * height)))
    return min(most, ceil(width * scale / side) * ceil(height * scale / side))
