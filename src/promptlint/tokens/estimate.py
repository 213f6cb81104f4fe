"""Estimates token counts."""

_BYTES_PER_TOKEN = {"claude-4.7": 2.7, "claude-3": 3.6, "o200k": 4.1, "cl100k": 4.1}


def estimate(text: str, family: str) -> float:
    return len(text.encode(errors="surrogatepass")) / _BYTES_PER_TOKEN[family]
