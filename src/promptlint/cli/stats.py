"""`promptlint stats`"""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import click

from promptlint import cache, formats
from promptlint import project as engine
from promptlint.cli import options as shared
from promptlint.errors import PromptlintError
from promptlint.linter.registry import enabled_rules
from promptlint.linter.run import run_rules
from promptlint.model import Report
from promptlint.options import Options
from promptlint.scan import Scan, Scope
from promptlint.stats.request import read_request
from promptlint.stats.saved import SavedRequest, read_file
from promptlint.stats.summary import LARGEST, Measured, measure_request, model_of
from promptlint.stats.usage import Usage, read_usage
from promptlint.tree.targets import relative


@click.command("stats", short_help="Show what fills the window of a saved API request.")
@click.argument("file", type=click.Path(allow_dash=True))
@click.option(
    "--response", metavar="FILE", type=click.Path(allow_dash=True), help="Set this response's usage beside the count."
)
@click.option("--price", is_flag=True, help="Give the price of 1,000 requests, uncached and cached.")
@shared.fail_on_option
@shared.model_option
@shared.tokenizer_option
@shared.config_option
@shared.cache_option
@shared.colour_option
@shared.output_options(("text", "json", "sarif", "github", "gitlab"))
def command(
    file: str,
    response: str | None,
    price: bool,
    fail_on: str,
    format_name: str,
    outputs: Sequence[tuple[str, str]],
    everything: bool,
    **analysis: Any,
) -> None:
    """Show what takes the window in a saved request to Anthropic, OpenAI, Gemini or Bedrock Converse.

    FILE is the JSON body of the request, or - for standard input.
    Exits 0 when it passed, 1 on findings at or above --fail-on, and 2 when it could not run.
    """
    options = Options(**analysis)
    scope = engine.open_scope(options)
    tokenizer = engine.tokenizer_name(scope, options)
    shared.check_outputs(outputs, options, also=[name for name in (file, response) if name])
    saved = read_file(file)
    usage = read_file(response).parse(read_usage) if response else Usage()

    def measure(body: Any) -> Measured:
        request = read_request(body)
        name = options.model or request.model or usage.model or scope.config.model or ""
        model = model_of(request, name, scope.config.models)
        return measure_request(request, model, tokenizer, usage, largest=None if everything else LARGEST)

    # A request is seldom counted twice, so only the API's answers are worth keeping.
    with cache.opened(scope.tree.root, persist=options.cache and tokenizer == "api"):
        measured = saved.parse(measure)
    scan = Scan(scope, (), (), complete=False, request=SavedRequest(_path(saved.name, scope), saved, measured))
    rules = enabled_rules(scope.config, scope.tree.root)
    report = Report(tokenizer, (), run_rules(scan), notes=measured.stats.notes, rules=rules)

    def render(name: str) -> str:
        from promptlint.formats import request

        if name == "text":
            return request.render_text(measured, report.findings, price=price, everything=everything)
        return request.render_json(measured, report.findings) if name == "json" else formats.render(name, report)

    for name, target in outputs:
        shared.save(target, render(name))
    shared.emit(render(format_name))
    raise click.exceptions.Exit(report.fails(fail_on))


def _path(name: str, scope: Scope) -> str:
    """Relative to the root, as in every report, unless the file is elsewhere."""
    with suppress(PromptlintError):
        if os.path.isfile(name):
            return relative(name, scope.tree.root)
    return name
