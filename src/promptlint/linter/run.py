"""Runs the rules, and turns what they yield into the findings of a report."""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace

from promptlint.advice.editable import can_repair
from promptlint.cache import digest
from promptlint.errors import PromptlintError
from promptlint.linter.registry import Rule, RuleSet
from promptlint.linter.suppressions import Suppressions
from promptlint.model import Finding
from promptlint.scan import Scan

ESTIMATE_ERROR = 0.05


def run_rules(scan: Scan, rules: RuleSet) -> tuple[Finding, ...]:
    """The findings that are neither excluded nor suppressed, worst first."""
    findings = _run_first_rules(scan, [rule for rule in rules.enabled if not rule.after_others])
    suppressions = Suppressions(scan, {finding.path for finding in findings})
    findings = suppressions.apply(findings)

    enabled = {rule.name: rule for rule in rules.enabled}
    scan = scan._replace(unused=suppressions.unused(), rules={name: name in enabled for name in rules.known})
    for rule in rules.enabled:
        if rule.after_others:
            findings += suppressions.apply(_run(rule, scan))

    kept = (finding for finding in findings if not is_excluded(finding, enabled[finding.rule], scan))
    return worst_first(_without_forbidden_edits(finding, scan) for finding in kept)


def _run_first_rules(scan: Scan, rules: Sequence[Rule]) -> list[Finding]:
    """Those that explain totals go first, since the others' fallback findings give way to theirs."""
    findings = [finding for rule in rules if rule.explains_totals for finding in _run(rule, scan)]
    explained = {name for finding in findings for name in finding.contexts}
    for rule in rules:
        if not rule.explains_totals:
            findings += _run(rule, scan, explained)
    return findings


def fingerprint(rule: str, path: str, subject: str) -> str:
    return digest(rule, path, subject)


def worst_first(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda f: (f.severity != "error", -(f.tokens or 0), f.path, f.line, f.rule)))


def _without_forbidden_edits(finding: Finding, scan: Scan) -> Finding:
    return finding if can_repair(scan.scope.tree, finding.edits) else replace(finding, edits=())


def is_excluded(finding: Finding, rule: Rule, scan: Scan) -> bool:
    everywhere = not rule.about_totals and scan.scope.config.exclude.matches(finding.path)
    return everywhere or rule.exclude.matches(finding.path)


def _run(rule: Rule, scan: Scan, explained: Set[str] = frozenset()) -> Iterator[Finding]:
    causes: dict[str, list[Finding]] = {}
    try:
        for finding in rule.check(scan, rule.options):
            if finding.is_fallback and set(finding.contexts) <= explained:
                continue
            severity = rule.severity if rule.severity_is_set else finding.severity or rule.severity
            key = fingerprint(rule.name, finding.path, finding.subject)
            causes.setdefault(key, []).append(replace(finding, rule=rule.name, severity=severity, fingerprint=key))
    except Exception as error:
        if not rule.is_built_in:
            raise PromptlintError(f"plugin {rule.name!r} failed: {error!r}") from error
        raise
    return (finding for finding in map(_merged, causes.values()) if not _is_too_close_to_call(finding, rule, scan))


def _is_too_close_to_call(finding: Finding, rule: Rule, scan: Scan) -> bool:
    """An estimate just past one of our own size limits does not show that the real count is past it."""
    is_our_limit = rule.soft_limit and rule.name not in scan.scope.config.rules
    if not is_our_limit or scan.tokenizer != "estimate" or finding.tokens is None:
        return False
    return bool(finding.tokens <= rule.options["max-tokens"] * (1 + ESTIMATE_ERROR))


def _merged(findings: list[Finding]) -> Finding:
    ranked = worst_first(findings)
    worst = ranked[0]
    contexts = sorted({name for finding in findings for name in finding.contexts})
    return replace(
        worst,
        message=worst.message + _naming(contexts, worst),
        end_line=max(worst.end_line, worst.line),
        contexts=tuple(contexts),
        tokens_by_context=tuple({n: f.tokens or 0 for f in reversed(ranked) for n in f.contexts}.items()),
        edits=next((finding.edits for finding in ranked if finding.edits), ()),
    )


def _naming(contexts: list[str], finding: Finding) -> str:
    """The contexts in brackets, unless the message or the path already says which."""
    message = f" {finding.message.lower()} ".replace("'s ", " ").replace(",", " ")
    if all(f" {name.lower()} " in message for name in contexts):
        return ""
    if len(contexts) == 1 and contexts[0].startswith(finding.path):
        return ""
    names = [name.removeprefix(f"{finding.path}:") for name in contexts]
    return f" ({', '.join(names if len(names) <= 5 else [*names[:4], f'{len(names) - 4} more'])})"
