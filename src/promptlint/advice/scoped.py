"""Tells whether a section is about one folder or one type of file."""

import re
from collections import Counter

from promptlint.tree import Tree

MIN_MENTIONS = 3
_TYPES = {
    "c#": "cs", "css": "css", "dart": "dart", "golang": "go", "html": "html", "java": "java", "javascript": "js",
    "kotlin": "kt", "markdown": "md", "php": "php", "protobuf": "proto", "python": "py", "ruby": "rb", "rust": "rs",
    "scss": "scss", "sql": "sql", "svelte": "svelte", "swift": "swift", "terraform": "tf", "typescript": "ts",
    "vue": "vue",
}  # fmt: skip
_SOURCE_ROOTS = ("src", "lib", "app", "apps", "packages", "crates", "pkg", "internal", "services")
_NAMED_FOR_ANY_TASK = (
    "agents", "build", "commands", "common", "config", "core", "development", "doc", "docs", "examples", "release",
    "rules", "scripts", "shared", "skills", "test", "testing", "tests", "tools", "workflow", "workflows",
)  # fmt: skip


def scope_of(heading: str, text: str, tree: Tree) -> str | None:
    """A glob for the files that it is about, unless those are most of the repository."""
    for word in re.findall(r"[\w.*#/-]+", heading):
        name = word.strip("/").removeprefix("./")
        extension = word[2:] if word.startswith("*.") else _TYPES.get(word.lower())
        if extension and _is_minor(tree, re.escape(f".{extension}")):
            return f"**/*.{extension}"
        for folder in (name,) if "/" in word else _folders_called(name.lower()):
            if tree.is_folder(folder) and _is_minor_folder(tree, folder):
                return f"{folder}/**"
    mentioned = [_area(path) for path in re.findall(r"`(?:\./)?([\w.@-]+/[^`\s]*)`", text)]
    counts = Counter(folder for folder in mentioned if tree.is_folder(folder) and not folder.startswith("."))
    for folder, count in counts.most_common(1):
        is_only_one = count >= max(MIN_MENTIONS, 0.9 * counts.total()) and folder not in _NAMED_FOR_ANY_TASK
        if is_only_one and _is_minor_folder(tree, folder):
            return f"{folder}/**"
    return None


def _folders_called(name: str) -> list[str]:
    if name in _NAMED_FOR_ANY_TASK or name in _SOURCE_ROOTS or not name.strip("."):
        return []
    return [name, *(f"{root}/{name}" for root in _SOURCE_ROOTS)]


def _area(path: str) -> str:
    parts = path.split("/")
    return "/".join(parts[: 2 if parts[0] in _SOURCE_ROOTS and len(parts) > 2 else 1])


def _is_minor_folder(tree: Tree, folder: str) -> bool:
    return folder not in _SOURCE_ROOTS and _is_minor(tree, re.escape(f"\0/{folder}/") + "[^\0]*")


def _is_minor(tree: Tree, pattern: str) -> bool:
    return 0 < len(tree.find(pattern)) <= 0.6 * len(tree.files)
