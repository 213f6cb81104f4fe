"""Options in, Report out. Loaders and rules are imported late, so that git lists the files meanwhile."""

from collections.abc import Sequence
from dataclasses import replace

from promptlint import cache, progress
from promptlint.config import load_config
from promptlint.errors import PromptlintError, unknown
from promptlint.model import Context, Piece, Report
from promptlint.options import Options, open_tree
from promptlint.scan import Scan, Scope
from promptlint.tree import WorkTree
from promptlint.tree.targets import Targets, locate, relative


def run(options: Options, tree: WorkTree | None = None) -> Report:
    targets = locate(options.paths)
    if len(targets.starts) > 1 and options.base:
        raise PromptlintError("--base takes one folder at a time")
    tree = tree or open_tree(options)
    with cache.opened(targets.root, persist=options.cache):
        reports = {start: _report(_scope(tree, start, options), targets, options) for start in targets.starts}
    if len(reports) == 1:
        return reports[targets.starts[0]]
    from promptlint.linter.merge_reports import merge_reports

    return merge_reports(reports)


def open_scope(options: Options) -> Scope:
    targets = locate(options.paths)
    return _scope(open_tree(options), targets.starts[0], options)


def scan(scope: Scope, options: Options, files: Sequence[str] = ()) -> Scan:
    """Load and measure every context. Of `files`, those that no agent loads are read as an app's."""
    from promptlint import agents, apps
    from promptlint.linter.notes import notes_on
    from promptlint.measure import measure

    tokenizer = tokenizer_name(scope, options)
    progress.stage("reading agents' files")
    names = options.agents or scope.config.agents or agents.detect(scope)
    for name in names:
        if name not in agents.NAMES:
            raise unknown("agent", name, agents.NAMES, "" if options.agents else scope.config.path)
    contexts = [measure(agents.load(name, scope), scope, tokenizer) for name in dict.fromkeys(names)]
    other_skills = _measured(agents.other_skills(scope, contexts), scope, tokenizer)
    found = apps.Apps()
    if options.apps and not options.agents:
        progress.stage("looking for app prompts")
        known = {piece.path for context in contexts for piece in context.pieces} | {s.path for s in other_skills}
        known |= {trap.path for context in contexts for trap in context.traps}
        named = tuple(file for file in files if file not in known and scope.tree.is_file(file))
        found = apps.load(scope, named, agents.is_secret)
        for context in found.contexts:
            model = options.model or context.model or scope.config.model or ""
            contexts.append(measure(replace(context, model=model), scope, tokenizer))
    notes = [file.note for file in found.skipped]
    notes += notes_on(contexts, scope, tokenizer, complete=options.apps and not options.agents)
    return Scan(
        scope,
        tuple(contexts),
        other_skills,
        tuple(notes),
        tokenizer,
        complete=not options.agents,
        skipped=found.skipped,
        app_files=found.files,
    )


def tokenizer_name(scope: Scope, options: Options) -> str:
    return options.tokenizer or scope.config.tokenizer


def _scope(tree: WorkTree, start: str, options: Options) -> Scope:
    config = load_config(tree, start, options.config)
    touched = tuple(relative(path, tree.root) for path in options.touch)
    return Scope(tree, start, config, options.model or config.model, touched)


def _measured(skills: Sequence[Piece], scope: Scope, tokenizer: str) -> tuple[Piece, ...]:
    """Skills that no context loads are counted as Claude would."""
    from promptlint.measure import measure

    if not skills:
        return ()
    return measure(Context("", "agent", scope.model or "opus", tuple(skills)), scope, tokenizer).pieces


def _report(scope: Scope, targets: Targets, options: Options) -> Report:
    from promptlint.linter.registry import enabled_rules
    from promptlint.linter.run import run_rules

    rules = enabled_rules(scope.config, scope.tree.root)
    files = [_real_file(scope, file) for file in targets.files]
    scanned = scan(scope, options, files)
    progress.stage("counting")
    comparison = None
    if options.base is None:
        findings = run_rules(scanned)
    else:
        from promptlint.compare import against_base

        scanned, findings, comparison = against_base(
            scanned, options.base, lambda earlier: scan(earlier, options, files)
        )
    contexts, skills = scanned.contexts, scanned.other_skills
    if files:
        findings = tuple(finding for finding in findings if finding.path in files)
        contexts = tuple(context for context in contexts if any(piece.path in files for piece in context.pieces))
        skills = tuple(skill for skill in skills if skill.path in files)
    in_order = sorted(contexts, key=lambda context: (context.kind, -context.total_tokens, context.name))
    return Report(
        tokenizer_name(scope, options),
        tuple(in_order),
        findings,
        skills,
        scanned.notes,
        comparison,
        rules,
        scanned.skipped,
    )


def _real_file(scope: Scope, path: str) -> str:
    if problem := scope.tree.link_problem(path):
        raise PromptlintError(f"{path} {problem}")
    return scope.tree.real(path) or path
