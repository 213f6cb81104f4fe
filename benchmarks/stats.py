"""Time `promptlint stats` on a request of a million tokens, against tokenizing its text alone.

Both run in this process, with the tokenizer loaded. Exits 1 when `stats` takes more than twice as long.
"""

import argparse
import gc
import json
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir
from pathlib import Path

from click.testing import CliRunner

from promptlint import count_tokens
from promptlint.cli import cli

TOKENS = 1_000_000
MOST = 2.0
RUNS = {"estimate": "claude-opus-5-6", "exact": "gpt-5.4"}


def passages(size: int) -> Iterator[str]:
    """Real text that does not repeat: the source of Python's standard library."""
    library = Path(json.__file__).parents[1]
    for path in [*sorted(library.glob("*.py")), *sorted(library.glob("*/*.py"))]:
        text = path.read_text(encoding="utf-8", errors="replace")
        yield from (text[at : at + size] for at in range(0, len(text), size))


def agent_session(model: str, tokenizer: str, size: int) -> tuple[str, str]:
    """A request in which an agent reads one passage after another, and all the text in it."""
    messages: list[object] = [{"role": "user", "content": "Review this code."}]
    texts, tokens = [], 0
    for number, passage in enumerate(passages(size)):
        remark, path = f"Next I will read part {number}.", f"lib/part_{number}.py"
        call = {"type": "tool_use", "id": f"toolu_{number}", "name": "read", "input": {"path": path}}
        result = {"type": "tool_result", "tool_use_id": f"toolu_{number}", "content": passage}
        messages.append({"role": "assistant", "content": [{"type": "text", "text": remark}, call]})
        messages.append({"role": "user", "content": [result]})
        texts += [remark, path, passage]
        tokens += count_tokens(passage, model=model, tokenizer=tokenizer)
        if tokens >= TOKENS:
            return json.dumps({"model": model, "messages": messages}), "\n".join(texts)
    sys.exit("this Python's standard library is too small")


def seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def compare(model: str, tokenizer: str, size: int) -> float:
    request, text = agent_session(model, tokenizer, size)
    Path("request.json").write_text(request, encoding="utf-8")

    def stats() -> None:
        result = CliRunner().invoke(cli, ["stats", "request.json", "--tokenizer", tokenizer, "--fail-on", "never"])
        if result.exit_code:
            sys.exit(result.stderr)

    pairs = [(seconds(lambda: count_tokens(text, model=model, tokenizer=tokenizer)), seconds(stats)) for _ in range(5)]
    alone, whole = min(pair[0] for pair in pairs), min(pair[1] for pair in pairs)
    messages = request.count('"role"')
    print(f"{tokenizer}, {model}, {messages:,} messages: text {alone:.2f} s, stats {whole:.2f} s, {whole / alone:.2f}x")
    return whole / alone


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--result-size", type=int, default=2000, help="characters in each tool result")
    size = parser.parse_args().result_size
    gc.disable()  # as the command does
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        ratios = [compare(model, tokenizer, size) for tokenizer, model in RUNS.items()]
    return int(max(ratios) > MOST)


if __name__ == "__main__":
    sys.exit(main())
