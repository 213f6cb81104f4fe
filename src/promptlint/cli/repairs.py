"""`check --fix` and `check --diff`."""

import click

from promptlint.extract.workspace.checkout import why_not_replaceable
from promptlint.formats.plain import plain
from promptlint.linter.fixes import FixedFile, plan_fixes
from promptlint.model import Report
from promptlint.project import Project
from promptlint.tree import WorkTree
from promptlint.writing import locked, replace_file, unified_diff

MAX_ROUNDS = 8  # a repaired import can bring in a file with faults of its own


def fix(report: Report, project: Project) -> Report:
    """Make the repairs, and report what is left."""
    refused: dict[str, str] = {}
    for _ in range(MAX_ROUNDS):
        files = _writable_fixes(report, project.disk, refused)
        if not files:
            break
        with locked(project.root):
            for file in files:
                replace_file(project.root, file.path, file.old, file.new)
                click.echo(f"Fixed {plain(file.path)}", err=True)
        project = project.refreshed()
        report = project.check()
    return report


def patch(report: Report, tree: WorkTree) -> str:
    """Return the repairs as a unified diff, and write nothing."""
    refused: dict[str, str] = {}
    files = _writable_fixes(report, tree, refused)
    if not files and not refused:
        click.echo("No finding has a mechanical repair.", err=True)
    return "".join(unified_diff(file.path, file.old, file.new) for file in files)


def _writable_fixes(report: Report, tree: WorkTree, refused: dict[str, str]) -> list[FixedFile]:
    """List the fixes that may be written. Report each other file once, and add it to `refused` with the reason."""
    files = plan_fixes(tree, report.findings)
    for file in files:
        if file.path in refused:
            continue
        reason = why_not_replaceable(tree, file.path)
        if reason:
            refused[file.path] = reason
            click.echo(f"Not fixed: {plain(file.path)} {reason}", err=True)
    return [file for file in files if file.path not in refused]
