"""`promptlint check`"""

from collections.abc import Sequence
from typing import Any

import click

from promptlint import formats, progress
from promptlint.cli.options import analysis_options, emit, fail_on_option, output_options, save
from promptlint.cli.outputs import protect_inputs
from promptlint.formats import text
from promptlint.model import Report
from promptlint.options import Options
from promptlint.project import Project


@click.command("check", short_help="Check always-loaded tokens against budgets, and list findings.")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path())
@click.option("--base", metavar="REV", help="Compare with the merge base with REV. Only new and worse findings fail.")
@fail_on_option
@click.option("--fix", is_flag=True, help="Make the mechanical repairs, then report what is left.")
@click.option("--diff", is_flag=True, help="Print the repairs of --fix as a patch, and write nothing.")
@analysis_options
@output_options()
def command(
    fail_on: str,
    fix: bool,
    diff: bool,
    format_name: str,
    outputs: Sequence[tuple[str, str]],
    everything: bool,
    **analysis: Any,
) -> None:
    """Check what each context always loads against its budget, and list what to do about it.

    A folder PATH is where the agents start. A file PATH limits the findings to that file.
    Exits 0 when it passed, 1 on findings at or above --fail-on, and 2 when it could not run.
    """
    if fix or diff:
        from promptlint.cli import repairs  # late, since a plain check does not need it

    options = Options(section_steps="html" in (format_name, *dict(outputs)), **analysis)
    with Project.open(options) as project, progress.shown():
        protect_inputs([file for _, file in outputs], project)
        report = project.check()
        if fix and not diff:
            report = repairs.fix(report, project)
        for name, file in outputs:
            save(file, _render(name, report, everything))
        printed = repairs.patch(report, project.disk) if diff else _render(format_name, report, everything)
    emit(printed, verbatim=diff)
    raise click.exceptions.Exit(report.fails(fail_on))


def _render(name: str, report: Report, everything: bool) -> str:
    return text.render(report, everything=everything) if name == "text" else formats.render(name, report)
