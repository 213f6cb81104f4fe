"""`promptlint check`"""

from collections.abc import Sequence
from typing import Any

import click

from promptlint import engine, formats, progress
from promptlint.cli.options import analysis_options, emit, fail_on_option, output_options, save
from promptlint.model import Report

MAX_FIX_ROUNDS = 8  # a repaired import can bring in a file with faults of its own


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
    options = engine.Options(**analysis)

    def render(name: str, report: Report) -> str:
        from promptlint.formats import text

        return text.render(report, everything=everything) if name == "text" else formats.render(name, report)

    with engine.session(options), progress.shown():
        report = engine.run(options)
        if fix and not diff:
            report = _fixed(report, options)
        printed = _patch(report, options) if diff else render(format_name, report)
        for name, file in outputs:
            save(file, render(name, report))
    emit(printed, verbatim=diff)
    raise click.exceptions.Exit(report.fails(fail_on))


def _fixed(report: Report, options: engine.Options) -> Report:
    from promptlint.fixes import plan_fixes
    from promptlint.formats.plain import plain
    from promptlint.writing import replace_file

    for _ in range(MAX_FIX_ROUNDS):
        tree = engine.open_scope(options).tree
        files = plan_fixes(tree, report.findings)
        if not files:
            break
        for file in files:
            replace_file(tree.root, *file)
            click.echo(f"Fixed {plain(file.path)}", err=True)
        report = engine.run(options)
    return report


def _patch(report: Report, options: engine.Options) -> str:
    from promptlint.fixes import plan_fixes
    from promptlint.writing import unified_diff

    files = plan_fixes(engine.open_scope(options).tree, report.findings)
    if not files:
        click.echo("No finding has a mechanical repair.", err=True)
    return "".join(unified_diff(*file) for file in files)
