"""Type into a file through `promptlint server`, and print the time to fresh diagnostics and the server's memory.

server.py REPOSITORY [--file AGENTS.md] [--edits 10000]    needs Linux, and writes nothing

It exits 1 if either misses its goal.
"""

import argparse
import os
import random
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from editing import Editor

MAX_MILLISECONDS = 100  # at the 95th percentile
MAX_GROWTH = 1.05  # of memory, over the second half of the edits
TYPED = "Run the linter on each package before you commit, and see `docs/testing.md` for the rest.\n"


def read_usage(pid: int) -> tuple[float, float]:
    """A process's CPU time in milliseconds, and its resident memory in MiB."""
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    nanoseconds = sum(int(thread.read_text().split()[0]) for thread in threads)
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return nanoseconds / 1e6, pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def list_texts(original: str, count: int) -> Iterator[str]:
    """Type a numbered sentence at the start of some line, one key at a time, and then another in its place."""
    lines, chooser = original.splitlines(keepends=True), random.Random(0)
    for edit in range(count):
        sentence, length = divmod(edit, len(TYPED))
        if not length:
            at = chooser.randrange(len(lines))
        yield "".join([*lines[:at], f"{sentence}. {TYPED[: length + 1]}", *lines[at:]])


def wait_for_diagnostics(editor: Editor, file: str) -> None:
    while editor.published.get(file, {}).get("version") != editor.versions[file]:
        editor.receive()


def describe(times: list[float]) -> str:
    return f"median {statistics.median(times):.0f} ms, 95th percentile {p95(times):.0f} ms, most {max(times):.0f} ms"


def p95(times: list[float]) -> float:
    return statistics.quantiles(times, n=20)[-1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--file", default="AGENTS.md")
    parser.add_argument("--edits", type=int, default=10_000)
    arguments = parser.parse_args()
    file = arguments.file

    started = time.perf_counter()
    editor = Editor([sys.executable, "-P", "-m", "promptlint"], arguments.repository.resolve())
    editor.open(file)
    wait_for_diagnostics(editor, file)
    print(f"first diagnostics: {time.perf_counter() - started:.1f} s")

    wall, cpu, memory = [], [], []
    for text in list_texts(editor.buffers[file], arguments.edits):
        used, started = read_usage(editor.process.pid)[0], time.perf_counter()
        editor.type(file, text)
        wait_for_diagnostics(editor, file)
        wall.append((time.perf_counter() - started) * 1000)
        used_now, resident = read_usage(editor.process.pid)
        cpu.append(used_now - used)
        memory.append(resident)
        if not editor.hints(file) or editor.messages:  # an editor asks for hints after each change
            sys.exit(f"{file} was not counted: {editor.messages}")
    editor.quit()

    print(f"keystroke to diagnostics: {describe(wall)}")
    print(f"the server's CPU time:    {describe(cpu)}")
    tenths = [memory[(len(memory) - 1) * tenth // 10] for tenth in range(11)]
    print("MiB after each tenth of the edits:", *(f"{size:.0f}" for size in tenths))
    return int(p95(wall) >= MAX_MILLISECONDS or tenths[10] > tenths[5] * MAX_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
