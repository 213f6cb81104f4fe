"""Generated git repositories of a given size."""

import json
import random
import subprocess
from collections.abc import Mapping
from pathlib import Path

_WORDS = "run the tests before you merge a change to any service and keep each handler small with one clear job"
_TOPICS = ("Commands", "Style", "Architecture", "Release steps", "API reference", "Troubleshooting")


def markdown(characters: int, seed: int = 0) -> str:
    chance = random.Random(seed)
    parts, length = ["# Project\n\n"], 0
    while length < characters:
        items = "".join(f"- {' '.join(chance.choices(_WORDS.split(), k=12))} in `src/m{n}.py`.\n" for n in range(8))
        paragraph = " ".join(chance.choices(_WORDS.split(), k=60))
        parts.append(f"## {chance.choice(_TOPICS)} {len(parts)}\n\n{paragraph}.\n\n{items}\n```sh\nmake x\n```\n\n")
        length += len(parts[-1])
    return "".join(parts)


def repository(folder: Path, files: Mapping[str, str]) -> Path:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
    for step in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Generate"]):
        subprocess.run([*git, *step], cwd=folder, check=True)
    return folder


def long_file(folder: Path, characters: int) -> Path:
    return repository(folder, {"CLAUDE.md": markdown(characters)})


def many_files(folder: Path, count: int) -> Path:
    source = "export function handle{0}(input: number): number {{\n  return input + {0};\n}}\n"
    files = {f"packages/p{n // 1000}/src/d{n // 20}/f{n}.ts": source.format(n) * 20 for n in range(count)}
    nested = {f"packages/p{n}/AGENTS.md": markdown(1500, n) for n in range(count // 1000)}
    return repository(folder, {"AGENTS.md": markdown(7000), "CLAUDE.md": "@AGENTS.md\n", **nested, **files})


def skills(folder: str, numbers: range) -> dict[str, str]:
    skill = "---\nname: task-{0}\ndescription: Carry out task {0}. Use when asked for task {0} or its report.\n---\n{1}"
    return {f"{folder}/task-{n}/SKILL.md": skill.format(n, markdown(6000, n)) for n in numbers}


def many_skills(folder: Path, count: int) -> Path:
    return repository(folder, {"CLAUDE.md": markdown(7000), **skills(".claude/skills", range(count))})


def many_packages(folder: Path, count: int) -> Path:
    """Each has instructions for two agents, and every other one has a skill too."""
    files = {"AGENTS.md": markdown(7000), "CLAUDE.md": "@AGENTS.md\n", **skills(".claude/skills", range(50))}
    for n in range(count):
        files |= {f"packages/p{n}/AGENTS.md": markdown(1500, n), f"packages/p{n}/CLAUDE.md": "@AGENTS.md\n"}
        if n % 2:
            files |= skills(f"packages/p{n}/.claude/skills", range(50 + n, 51 + n))
    return repository(folder, files)


def many_plugins(folder: Path, count: int) -> Path:
    listed = [{"name": f"p{n}", "source": f"./plugins/p{n}"} for n in range(count)]
    marketplace = {"name": "shop", "owner": {"name": "shop"}, "plugins": listed}
    files = {"CLAUDE.md": markdown(7000), ".claude-plugin/marketplace.json": json.dumps(marketplace)}
    for n in range(count):
        files[f"plugins/p{n}/.claude-plugin/plugin.json"] = json.dumps({"name": f"p{n}"})
        files |= skills(f"plugins/p{n}/skills", range(2 * n, 2 * n + 2))
    return repository(folder, files)
