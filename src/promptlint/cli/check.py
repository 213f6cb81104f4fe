"""`promptlint check`"""

from collections.abc import Sequence
from typing import Any

import click

from promptlint import formats, progress
from promptlint import project as engine
from promptlint.cli import repairs
from promptlint.cli.options import analysis_options, check_outputs, emit, fail_on_option, output_options, save
from promptlint.formats import text
from promptlint.model import Report
from promptlint.options import Options, open_tree, session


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
    options = Options(**analysis)
    tree = open_tree(options)
    with session(options), progress.shown():
        check_outputs(outputs, options)
        report = engine.run(options, tree)
        if fix and not diff:
            report = repairs.fixed(report, tree, options)
        for name, file in outputs:
            save(file, _render(name, report, everything))
        printed = repairs.patch(report, tree) if diff else _render(format_name, report, everything)
    emit(printed, verbatim=diff)
    raise click.exceptions.Exit(report.fails(fail_on))


def _render(name: str, report: Report, everything: bool) -> str:
    return text.render(report, everything=everything) if name == "text" else formats.render(name, report)
