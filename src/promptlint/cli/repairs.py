"""`check --fix` and `check --diff`."""

import click

from promptlint import engine
from promptlint.fixes import plan_fixes
from promptlint.formats.plain import plain
from promptlint.model import Report
from promptlint.options import Options, open_tree
from promptlint.writing import replace_file, unified_diff

MAX_ROUNDS = 8  # a repaired import can bring in a file with faults of its own


def fixed(report: Report, options: Options) -> Report:
    """Make the repairs, and report what is left."""
    for _ in range(MAX_ROUNDS):
        tree = open_tree(options)
        files = plan_fixes(tree, report.findings)
        if not files:
            break
        for file in files:
            replace_file(tree.root, *file)
            click.echo(f"Fixed {plain(file.path)}", err=True)
        report = engine.run(options)
    return report


def patch(report: Report, options: Options) -> str:
    files = plan_fixes(open_tree(options), report.findings)
    if not files:
        click.echo("No finding has a mechanical repair.", err=True)
    return "".join(unified_diff(*file) for file in files)
