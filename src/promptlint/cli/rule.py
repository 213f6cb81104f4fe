"""`promptlint rule`"""

import json

import click

from promptlint.cli.options import colour_option, config_option, emit
from promptlint.config import Config
from promptlint.errors import unknown
from promptlint.formats.plain import columns
from promptlint.linter.registry import all_rules
from promptlint.options import Options
from promptlint.project import Project


def _complete_rule_names(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    return [name for name in all_rules(Config(), "") if name.startswith(typed)]


@click.command("rule", short_help="List the rules, or explain one.")
@click.argument("name", required=False, shell_complete=_complete_rule_names)
@click.option("--format", "format_name", type=click.Choice(("text", "json")), default="text", help="What to print.")
@config_option
@colour_option
def command(name: str | None, format_name: str, config: str | None) -> None:
    """List the rules with their default severity, or print the page of one."""
    project = Project.open(Options(config=config, cache=False))
    rules = all_rules(project.config, project.root)
    if name is not None and name not in rules:
        raise unknown("rule", name, rules)
    if format_name == "json":
        keys = ("name", "severity", "summary", "options", "page")
        described = {rule.name: {key: getattr(rule, key) for key in keys} for rule in rules.values()}
        emit(json.dumps(described[name] if name else list(described.values())) + "\n")
    elif name:
        emit(rules[name].page)
    else:
        rows = [(click.style(rule.name, bold=True), rule.severity, rule.summary) for rule in rules.values()]
        emit("\n".join(columns(rows, "<<<")) + "\n")
