#!/usr/bin/env python3
"""Compare promptlint's counts with what providers reported for recorded requests.

Each line of the file is a JSON object with the `request` as sent and the `input_tokens` that were reported.
Exits 1 when too few counts are close.
"""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path

from promptlint.stats.request import read_request
from promptlint.stats.summary import find_request_model, measure_request
from promptlint.stats.usage import Usage

TARGET = 0.85
CLOSE_SHARE, CLOSE_TOKENS = 0.05, 20


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("requests", type=Path, help="a JSON Lines file")
    parser.add_argument("--tokenizer", default="exact")
    arguments = parser.parse_args()
    seen: Counter[str] = Counter()
    close: Counter[str] = Counter()
    with arguments.requests.open(encoding="utf-8") as file:
        for line, text in enumerate(file, 1):
            row = json.loads(text)
            request, reported = read_request(row["request"]), row["input_tokens"]
            stats = measure_request(request, find_request_model(request), arguments.tokenizer, Usage()).stats
            seen[stats.provider] += 1
            if abs(stats.total_tokens - reported) <= max(CLOSE_TOKENS, CLOSE_SHARE * reported):
                close[stats.provider] += 1
            else:
                print(f"line {line}: {stats.model}: counted {stats.total_tokens}, reported {reported}")
    for provider in sorted(seen):
        print(f"{provider}: {close[provider]} of {seen[provider]}")
    share = close.total() / max(1, seen.total())
    print(f"{close.total()} of {seen.total()} ({share:.1%}) within 5% or 20 tokens; the target is {TARGET:.0%}")
    return int(share < TARGET)


if __name__ == "__main__":
    sys.exit(main())
