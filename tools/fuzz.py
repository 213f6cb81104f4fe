"""Fuzz the parsers that we wrote, with atheris: `fuzz.py TARGET [libFuzzer options]`.

Each input becomes the content of files that agents or apps read, and is loaded, measured and judged. Any exception but
a PromptlintError is a crash; libFuzzer saves its input, which should become a test.
"""

import pkgutil
import sys
import tempfile
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import atheris

from cases import read_cases

with atheris.instrument_imports(include=["promptlint"]):
    import promptlint

    for module in pkgutil.walk_packages(promptlint.__path__, "promptlint."):
        if module.name.split(".")[1] in ("advice", "agents", "apps", "text"):
            import_module(module.name)

    from promptlint.errors import PromptlintError
    from promptlint.linter.fixes import plan_fixes
    from promptlint.options import Options
    from promptlint.project import Project

TARGETS = {
    "imports": ("CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md", "a.md"),
    "frontmatter": (
        ".claude/rules/a.md",
        ".claude/skills/a/SKILL.md",
        ".agents/skills/b/SKILL.md",
        ".cursor/rules/a.mdc",
    ),
    "python": ("bot.py", "prompts.py"),
    "typescript": ("bot.ts", "prompts.ts"),
}
SEEDS = {
    "python": 'from prompts import X\nX = dedent(f"""You are {X} a""").strip() + "b".format(a=1)\n@mcp.tool()\n'
    'def f(a: list[int] = 1):\n    "Doc"\n'
    'client.messages.create(system=X, tools=[f, {"name": "a", "input_schema": {}}])',
    "typescript": "import {X} from './prompts';\nexport const X = (a) => `You are ${a ? X : 'b'}` + ['c'].join('');\n"
    "server.registerTool('a', {description: X, inputSchema: {a: z.enum(['b']).optional()}});\n"
    "generateText({system: X(1), tools: {a: tool({description: 'b', parameters: z.object({})})}})",
}


def seeds(target: str) -> list[str]:
    if target in SEEDS:
        return [SEEDS[target]]
    texts = {text for case in read_cases() for text in case.files.values() if len(text) < 1000}
    return sorted(text for text in texts if ("@" if target == "imports" else "---") in text)


def main() -> None:
    target, *options = sys.argv[1:]
    scratch = Path(tempfile.mkdtemp())
    for folder in ("corpus", "empty"):
        (scratch / folder).mkdir()
    for number, text in enumerate(seeds(target)):
        (scratch / "corpus" / str(number)).write_text(text, encoding="utf-8")
    in_empty_folder = Options(paths=[str(scratch / "empty")], tokenizer="chars4", cache=False)

    def lint(data: bytes) -> None:
        project = Project.open(in_empty_folder).with_files(dict.fromkeys(TARGETS[target], data))
        with suppress(PromptlintError):
            plan_fixes(project.tree, project.check().findings)

    limits = ["-max_len=2000", "-timeout=10", "-rss_limit_mb=1024", f"-artifact_prefix={scratch}/"]
    atheris.Setup([sys.argv[0], *limits, *options, str(scratch / "corpus")], lint)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
