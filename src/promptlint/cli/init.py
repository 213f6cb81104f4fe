"""`promptlint init`"""

import json
import math
from collections import Counter
from collections.abc import Iterator, Sequence

import click

from promptlint import progress
from promptlint.cli.installation import find_command, find_hook_repository
from promptlint.cli.options import cache_option, emit
from promptlint.config import DEFAULT_BUDGET
from promptlint.config.load import parse_config
from promptlint.errors import PromptlintError
from promptlint.extract.checkout import why_not_replaceable
from promptlint.formats.plain import columns, plain, plural
from promptlint.formats.recipes import recipe_lines
from promptlint.model import Context, Finding, Report
from promptlint.options import Options
from promptlint.project import Project
from promptlint.tree import WorkTree, join
from promptlint.writing import create_file, locked, replace_file

# Other apps keep the default budget, if they fit it. So the config stays short, and a small prompt is free to change.
NAMED_APPS = 10
SMALL_APP = 2000


@click.command("init", short_help="Write a config whose budgets fit the repository as it is.")
@click.argument("path", default=".", type=click.Path(exists=True, file_okay=False))
@cache_option
def command(path: str, cache: bool) -> None:
    """Write a config whose budgets are today's totals and a little room, so that `check` passes them from the start.

    It is added to the pyproject.toml in PATH or, without one, becomes promptlint.toml.
    """
    with Project.open(Options((path,), cache=cache)) as project, progress.shown():
        if project.config.path:
            raise PromptlintError(
                f"{project.config.path} already holds a config for promptlint; edit the budgets there"
            )
        as_cloned = project.refreshed(project.options._replace(skip_ignored=True))
        budgets = _choose_budgets(as_cloned.scan().contexts)
        with locked(project.root):
            written = _write_config(project, budgets)
        report = project.refreshed().check()
        errors = [finding for finding in report.findings if finding.severity == "error"]
        blocking = [finding for finding in errors if finding.rule != "always-loaded-budget"]
        lines = [*_summary_lines(written, budgets), *_remaining_error_lines(report, blocking)]
    lines += recipe_lines(project.start, find_hook_repository(), find_command(), against_head=bool(blocking))
    emit("".join(f"{plain(line)}\n" for line in lines))


def _choose_budgets(contexts: Sequence[Context]) -> dict[Context, int]:
    """Give a budget to each agent, to the largest apps, and to any other app that the default would not fit."""
    ranked = sorted(contexts, key=lambda context: (-context.total_tokens, context.name))
    agents = [context for context in ranked if context.kind == "agent"]
    apps = [context for context in ranked if context.kind == "app" and context.total_tokens > SMALL_APP]
    near_default = [app for app in apps[NAMED_APPS:] if _add_headroom(app.total_tokens) > DEFAULT_BUDGET]
    return {context: _add_headroom(context.total_tokens) for context in (*agents, *apps[:NAMED_APPS], *near_default)}


def _add_headroom(tokens: int) -> int:
    """Add 5%, or 100 tokens if that is more, and round up to a hundred: 1,250 becomes 1,400."""
    return math.ceil((tokens + max(tokens // 20, 100)) / 100) * 100


def _write_config(project: Project, budgets: dict[Context, int]) -> str:
    """Add the budgets to pyproject.toml if that works, or else create promptlint.toml. Return the file's path."""
    tree = project.disk
    pyproject = join(project.start, "pyproject.toml")
    config_file = join(project.start, "promptlint.toml")
    if _can_extend(tree, pyproject):
        old = tree.read(pyproject)
        new = _append(old, "[tool.promptlint]\n" + _render_settings("tool.promptlint.", budgets))
        if _is_valid(new, pyproject):
            replace_file(tree.root, pyproject, old, new)
            return pyproject
    create_file(tree.root, config_file, _render_settings("", budgets).encode())
    return config_file


def _append(content: bytes, text: str) -> bytes:
    """Add text after a blank line, with the line ends that the file already has."""
    if content.endswith(b"\n"):
        text = "\n" + text
    elif content:
        text = "\n\n" + text
    if b"\r\n" in content:
        text = text.replace("\n", "\r\n")
    return content + text.encode()


def _can_extend(tree: WorkTree, path: str) -> bool:
    return not tree.is_ignored(path) and tree.is_file(path) and not why_not_replaceable(tree, path)


def _is_valid(content: bytes, path: str) -> bool:
    """Whether the extended file parses. It does not if it was broken already, or has an inline `tool` table."""
    try:
        return parse_config(content, path) is not None
    except PromptlintError:
        return False


def _render_settings(prefix: str, budgets: dict[Context, int]) -> str:
    lines = [
        '# max-growth = "5%"  # what one pull request may add to a context, with --base',
        "",
        f"[{prefix}budgets]  # always-loaded tokens; any other context may have {DEFAULT_BUDGET:,}",
    ]
    lines += [f"{_toml_key(context.name)} = {budget}" for context, budget in budgets.items()]
    return "\n".join(lines) + "\n"


def _toml_key(name: str) -> str:
    if name.isascii() and name.isalpha():
        return name
    # A key is a glob, so `?` can stand for what TOML cannot hold.
    writable = "".join(character if character.isprintable() else "?" for character in name)
    return json.dumps(writable, ensure_ascii=False)


def _summary_lines(written: str, budgets: dict[Context, int]) -> Iterator[str]:
    if not budgets:
        yield f"Wrote {written}. Nothing needs a budget of its own yet; the default is {DEFAULT_BUDGET:,} tokens."
        return
    yield f"Wrote {written}. Lower the budgets as the totals shrink."
    yield ""
    rows = [
        (f"  {plain(context.name)}", f"{context.total_tokens:,}", f"{budget:,}") for context, budget in budgets.items()
    ]
    yield from columns([("Always loaded", "tokens", "budget"), *rows], "<>>")


def _remaining_error_lines(report: Report, blocking: Sequence[Finding]) -> Iterator[str]:
    """Say why `check` still fails with the new budgets, if it does."""
    over = [context.name for context in report.contexts if context.excess]
    if over:
        yield ""
        yield f"Here, files that git ignores take {', '.join(over)} over budget; --skip-ignored leaves them out."
    if blocking:
        rules = Counter(finding.rule for finding in blocking).most_common()
        yield ""
        yield f"`promptlint check` still fails, on {plural(len(blocking), 'error')} that no budget covers:"
        yield from (f"  {count:,} {rule}" for rule, count in rules)
        fixable = sum(bool(finding.edits) for finding in blocking)
        if fixable:
            yield f"`promptlint check --fix` repairs {fixable:,}."
        yield "The lines below compare with a base, so only new and worse errors fail."
