"""Compares the token estimate with the real tokenizers, on folders that were left out of its fit.

    python tools/score_estimate.py FOLDER...

Prints a Markdown table. Exits with 1 unless 95% of the files are within 5% for every family.
"""

import argparse
import statistics
import time
from collections import defaultdict
from pathlib import Path

from promptlint.cache import Cache
from promptlint.tokens.estimate import estimate
from promptlint.tokens.tokenizers import FAMILIES, get_tokenizer
from token_samples import draw

FEWEST_FILES = 10  # for a group to have its own row
REAL_COUNTS = Cache()  # each file is scored in its group and in "all"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    found = defaultdict(list)
    for folder in parser.parse_args().folders:
        for sample in draw(folder, characters=50_000, shortest=1000):
            found[sample.group].append(sample.text)
    groups = {"all": [text for texts in found.values() for text in texts]}
    for group, texts in sorted(found.items(), key=lambda item: -len(item[1])):
        groups.setdefault(group if len(texts) >= FEWEST_FILES else "other", []).extend(texts)

    print("| text | files |", " | ".join(FAMILIES), "| MB/s |")
    print("|---|" + "---:|" * (len(FAMILIES) + 2))
    for group, texts in groups.items():
        cells = [summary(errors(texts, family)) for family in FAMILIES]
        slowest = min(speed(texts, family) for family in FAMILIES)
        print(f"| {group} | {len(texts):,} |", " | ".join(cells), f"| {slowest:.0f} |")
    return int(any(close(errors(groups["all"], family)) < 0.95 for family in FAMILIES))


def errors(texts: list[str], family: str) -> list[float]:
    ours, real = get_tokenizer("estimate", family), get_tokenizer("exact", family, REAL_COUNTS)
    return [ours.count(text) / real.count(text) - 1 for text in texts]


def close(found: list[float]) -> float:
    return statistics.fmean(abs(error) <= 0.05 for error in found)


def summary(found: list[float]) -> str:
    """The share of files within 5%, the 95th percentile of the error's size, and the median error."""
    worst = sorted(map(abs, found))[int(0.95 * len(found))]
    return f"{close(found):.1%} / {worst:.1%} / {statistics.median(found):+.1%}"


def speed(texts: list[str], family: str) -> float:
    """Megabytes a second of processor time, one call for each file."""
    start = time.process_time()
    for text in texts:
        estimate(text, family)
    return sum(len(text.encode()) for text in texts) / (time.process_time() - start) / 1e6


if __name__ == "__main__":
    raise SystemExit(main())
