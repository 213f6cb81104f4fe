"""`promptlint stats`"""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import click

from promptlint import formats
from promptlint.cli import options as shared
from promptlint.cli.outputs import protect_inputs
from promptlint.errors import PromptlintError
from promptlint.formats.request import render_json, render_text
from promptlint.linter.run import run_rules
from promptlint.model import Report
from promptlint.options import Options
from promptlint.project import Project
from promptlint.scan import Scan
from promptlint.stats.request import read_request
from promptlint.stats.saved import SavedRequest, read_file
from promptlint.stats.summary import LARGEST, Measured, find_request_model, measure_request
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
    # A request is seldom counted twice, so only the API's answers are worth keeping.
    project = Project.open(options._replace(cache=options.cache and options.tokenizer == "api"))
    protect_inputs([target for _, target in outputs], project, also=[name for name in (file, response) if name])
    saved = read_file(file)
    usage = read_file(response).parse(read_usage) if response else Usage()

    def measure(body: Any) -> Measured:
        request = read_request(body)
        name = options.model or request.model or usage.model or project.config.model or ""
        model = find_request_model(request, name, project.config.models)
        largest = None if everything else LARGEST
        return measure_request(request, model, project.tokenizer, usage, largest, project.cache)

    with project:
        measured = saved.parse(measure)
    scan = Scan(
        project.scope,
        (),
        (),
        complete=False,
        request=SavedRequest(_path_for_report(saved.name, project), saved, measured),
    )
    findings = run_rules(scan, project.rules)
    report = Report(project.tokenizer, (), findings, notes=measured.stats.notes, rules=project.rules.enabled)

    def render(name: str) -> str:
        if name == "text":
            return render_text(measured, report.findings, price=price, everything=everything)
        if name == "json":
            return render_json(measured, report.findings)
        return formats.render(name, report)

    for name, target in outputs:
        shared.save(target, render(name))
    shared.emit(render(format_name))
    raise click.exceptions.Exit(report.fails(fail_on))


def _path_for_report(name: str, project: Project) -> str:
    """Make a path relative to the root, as in every report, unless the file is elsewhere."""
    with suppress(PromptlintError):
        if os.path.isfile(name):
            return relative(name, project.root, project.targets.cwd)
    return name
