"""promptlint snapshot"""

import json
import logging
import os
import re
import signal
from functools import partial

import click

from promptlint.cli.outputs import protect_inputs
from promptlint.clients.masking import MASK, Masker
from promptlint.errors import PromptlintError
from promptlint.formats.plain import plural
from promptlint.options import Options
from promptlint.project import Project
from promptlint.writing import write_file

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
    if remote and (variables or len(target) > 1):
        raise PromptlintError("a URL takes no arguments and no --env; pass credentials with --header")
    if not remote and (headers or sse):
        raise PromptlintError("--header and --sse need a URL that starts with http:// or https://")
    if not os.path.basename(output) or (os.path.exists(output) and not os.path.isfile(output)):
        raise PromptlintError(f"--output {output} is not a regular file")
    protect_inputs([output], Project.open(Options(cache=False)), is_snapshot=True)
    values = dict(map(_parse_header, headers) if remote else map(_parse_variable, variables))
    try:
        from promptlint.clients.mcp import LocalServer, RemoteServer, take_snapshot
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
    masker = Masker(values.items(), target)
    try:
        snapshot = masker.mask_json(take_snapshot(server, timeout))
    except PromptlintError as error:
        raise PromptlintError(_shorten_to_one_line(masker.mask_text(click.unstyle(str(error))))) from None
    write_file(output, (json.dumps(snapshot, indent=2, ensure_ascii=False) + "\n").encode())
    click.echo(f"Saved {plural(len(snapshot['tools']), 'tool')} to {output}")
    if masker.count:
        click.echo(f"The server repeated what it was given: {MASK} stands for that in {plural(masker.count, 'place')}")


def _parse_variable(text: str) -> tuple[str, str]:
    """Split NAME=VALUE. A NAME alone takes its value from our own environment."""
    name, has_value, value = text.partition("=")
    if not name:
        raise PromptlintError("--env needs NAME or NAME=VALUE")
    if not has_value and name not in os.environ:
        raise PromptlintError(f"--env {name}: that variable is not set")
    return name, value if has_value else os.environ[name]


def _parse_header(text: str) -> tuple[str, str]:
    found = re.fullmatch(r"([\w!#$%&'*+.^`|~-]+):([\t -~]*)", text.strip(), re.ASCII)
    if not found:
        raise PromptlintError("--header needs 'NAME: VALUE', in ASCII and on one line")
    return found[1], found[2].strip()


def _shorten_to_one_line(message: str) -> str:
    line = " ".join("".join(char if char.isprintable() else " " for char in message).split())
    if len(line) <= LONGEST_ERROR:
        return line
    return f"{line[: LONGEST_ERROR // 2]} ... {line[-LONGEST_ERROR // 2 :]}"
