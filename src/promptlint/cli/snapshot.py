"""promptlint snapshot"""

import json
import logging
import os
import re
import signal
import tempfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import click

from promptlint.errors import PromptlintError
from promptlint.formats.plain import plural

SHORTEST_SECRET = 8  # shorter values, such as "1" or "debug", occur in messages by chance
LONGEST_ERROR = 600


@click.command("snapshot", short_help="Save an MCP server's tools, so that they count.", options_metavar="[OPTIONS] --")
@click.argument("target", metavar="COMMAND [ARG]... | URL", nargs=-1, required=True)
@click.option("--output", "-o", required=True, metavar="FILE", help="The JSON file to write.")
@click.option("--env", "variables", multiple=True, metavar="NAME[=VALUE]", help="Pass a variable to COMMAND.")
@click.option("--header", "headers", multiple=True, metavar="'NAME: VALUE'", help="Send a header to URL.")
@click.option("--sse", is_flag=True, help="URL uses the older HTTP+SSE transport.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=60,
    show_default=True,
    metavar="SECONDS",
    help="Time allowed for starting the server and listing its tools.",
)
def command(
    target: tuple[str, ...],
    output: str,
    variables: tuple[str, ...],
    headers: tuple[str, ...],
    sse: bool,
    timeout: float,
) -> None:
    """Save an MCP server's tools and instructions, so that they can be counted.

    Starts COMMAND, or connects to URL. Then name the file under `snapshots` in the config.
    """
    remote = target[0].lower().startswith(("http://", "https://"))
    if remote and (variables or target[1:]):
        raise PromptlintError("a URL takes no arguments and no --env; pass credentials with --header")
    if not remote and (headers or sse):
        raise PromptlintError("--header and --sse need a URL that starts with http:// or https://")
    if not os.path.basename(output) or (os.path.exists(output) and not os.path.isfile(output)):
        raise PromptlintError(f"--output {output} is not a regular file")
    values = dict(map(_header, headers) if remote else map(_variable, variables))
    try:
        from promptlint.snapshot import LocalServer, RemoteServer, take_snapshot
    except ImportError as error:
        raise PromptlintError(
            f"snapshot needs the mcp extra ({error.name} is missing or too old): pip install 'mcp>=2.4,<3'"
        ) from error

    # Without a handler, the client prints a traceback for each banner line that a server writes.
    logging.basicConfig(handlers=[logging.NullHandler()])
    # Being terminated must stop the server too, as Ctrl-C does.
    previous = signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    click.get_current_context().call_on_close(partial(signal.signal, signal.SIGTERM, previous))

    server = RemoteServer(target[0], values, sse=sse) if remote else LocalServer(target, values)
    try:
        snapshot = take_snapshot(server, timeout)
    except PromptlintError as error:
        raise PromptlintError(_safe_line(str(error), values.values())) from None
    _save(output, json.dumps(snapshot, indent=2, ensure_ascii=False) + "\n")
    click.echo(f"Saved {plural(len(snapshot['tools']), 'tool')} to {output}")


def _save(output: str, text: str) -> None:
    """Create or replace the file in one step. A link to it stays a link."""
    target = Path(os.path.realpath(output))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".promptlint-", dir=target.parent) as folder:
            draft = Path(folder, target.name)
            draft.write_bytes(text.encode())
            draft.replace(target)
    except OSError as error:
        raise PromptlintError(f"cannot write {output}: {error.strerror}") from error


def _variable(text: str) -> tuple[str, str]:
    name, has_value, value = text.partition("=")
    if not name:
        raise PromptlintError("--env needs NAME or NAME=VALUE")
    if not has_value and name not in os.environ:
        raise PromptlintError(f"--env {name}: that variable is not set")
    return name, value if has_value else os.environ[name]


def _header(text: str) -> tuple[str, str]:
    found = re.fullmatch(r"([\w!#$%&'*+.^`|~-]+):([\t -~]*)", text.strip(), re.ASCII)
    if not found:
        raise PromptlintError("--header needs 'NAME: VALUE', in ASCII and on one line")
    return found[1], found[2].strip()


def _safe_line(message: str, secrets: Iterable[str]) -> str:
    """A server's words may repeat a credential (without its "Bearer"), and hold colours and line breaks."""
    words = {word for secret in secrets for word in secret.split() if len(word) >= SHORTEST_SECRET}
    for word in sorted(words, key=len, reverse=True):
        message = message.replace(word, "***")
    line = " ".join("".join(char if char.isprintable() else " " for char in click.unstyle(message)).split())
    return line if len(line) <= LONGEST_ERROR else f"{line[: LONGEST_ERROR // 2]} ... {line[-LONGEST_ERROR // 2 :]}"
