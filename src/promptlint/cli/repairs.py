"""`check --fix` and `check --diff`."""

import click

from promptlint import engine
from promptlint.fixes import plan_fixes
from promptlint.formats.plain import plain
from promptlint.model import Report
from promptlint.options import Options, open_tree
from promptlint.tree import WorkTree
from promptlint.writing import replace_file, unified_diff

MAX_ROUNDS = 8  # a repaired import can bring in a file with faults of its own


def fixed(report: Report, tree: WorkTree, options: Options) -> Report:
    """Make the repairs, and report what is left."""
    for _ in range(MAX_ROUNDS):
        files = plan_fixes(tree, report.findings)
        if not files:
            break
        for file in files:
            replace_file(tree.root, *file)
            click.echo(f"Fixed {plain(file.path)}", err=True)
        tree = open_tree(options)
        report = engine.run(options, tree)
    return report


def patch(report: Report, tree: WorkTree) -> str:
    files = plan_fixes(tree, report.findings)
    if not files:
        click.echo("No finding has a mechanical repair.", err=True)
    return "".join(unified_diff(*file) for file in files)
