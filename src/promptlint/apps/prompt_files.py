"""Finds prompts in text files: Markdown, plain text, templates, Prompty and Dotprompt."""

import posixpath
import re
from collections.abc import Iterator

from promptlint.apps import paths, prompts, words
from promptlint.apps.files import Files
from promptlint.apps.found import Group
from promptlint.apps.text import Place, Text, joined, written
from promptlint.errors import PromptlintError
from promptlint.text.bulk import is_too_bulky
from promptlint.text.markdown import count_lines
from promptlint.tree import join

_FOR_PEOPLE = (
    r"(?i)(?:^|/)(?:docs?|documentation|website|blog|wiki|_posts|content|changes?(?:et|ets|logs?)|\.changeset|\.github"
    r"|commands|references?)/|(?:^|/)(?:readme|change(?:log|s)|license|contributing|index|requirements)[^/]*$"
)
_SYSTEM_ROLES = ("system", "developer")
_FRONTMATTER = r"(?s)---[ \t]*\n(.*?)(?<=\n)---[ \t]*(?:\n|\Z)"
_PROMPTY_ROLE = (
    r"(?mi)^[ \t]*+#?[ \t]*+(system|developer|user|assistant|function)[ \t]*+(?:\[[^\n]{0,200}\])?:[ \t]*+$\n?"
)
_DOTPROMPT_ROLE = r"""\{\{ ?role ["'](\w+)["'] ?\}\}\n?"""


def whole_file(files: Files, path: str) -> Text:
    if is_too_bulky(content := files.text(path)):
        raise PromptlintError(f"{path} is too large to count")
    return written(content, 1, Place(path, 1, count_lines(content), posixpath.basename(path)))


def groups(files: Files, path: str, *, certain: bool = False) -> Iterator[Group]:
    if path.endswith(paths.PROMPT_SUFFIXES):
        yield from _with_roles(whole_file(files, path), path, certain=certain)
    elif certain or _is_prompt(files, path):
        yield from prompts.alone(whole_file(files, path))


def _is_prompt(files: Files, path: str) -> bool:
    """By its name or folder and, unless these leave no doubt, by how it opens."""
    folder, name = posixpath.split(path)
    stem = name.rpartition(".")[0].removesuffix(".md").removesuffix(".txt")
    own, around = words.split(stem), words.split(posixpath.basename(folder))
    is_placed = any(word in ("prompt", "prompts", "instructions", "personas") for word in words.split(folder))
    is_named = any(word in ("prompt", "instruction", "instructions", "persona", "system") for word in own)
    if re.search(_FOR_PEOPLE, path) or words.is_user_turn(stem) or not (is_placed or is_named):
        return False
    if own[-2:] in (["system", "prompt"], ["system", "message"], ["system", "instructions"], ["systemprompt"]):
        return True
    if (is_placed and ("system" in own or around == ["system"])) or around[:1] + around[-1:] in (
        ["system", "prompts"],
        ["prompts", "system"],
    ):
        return True
    content = files.text(path)
    is_markdown = name.lower().endswith(".md")
    if is_markdown and re.match(r"(?s)---\n(?:.{0,500}\n)?(?:description|argument-hint|title):", content):
        return False  # a command, a subagent or a page
    is_addressed = len(re.findall(r"(?i)\byour?\b", content[:2000])) > 1
    if is_markdown:  # pages address their readers too, but are not kept among the code
        is_addressed &= "/src/" in f"/{path}" or files.has(join(posixpath.dirname(folder), "__init__.py"))
    return words.has_persona(content) or (is_addressed and (words.names_system_prompt(stem) or "prompts" in around))


def _with_roles(text: Text, path: str, *, certain: bool) -> Iterator[Group]:
    """The system turns. What comes before the first role is one in Prompty, and a user's turn in Dotprompt."""
    header = re.match(_FRONTMATTER, text.value)
    is_prompty = path.endswith(".prompty")
    marks = list(re.finditer(_PROMPTY_ROLE if is_prompty else _DOTPROMPT_ROLE, text.value))
    start = header.end() if header else 0
    marks = [mark for mark in marks if mark.start() >= start]
    ends = [*(mark.start() for mark in marks), text.size]
    turns = [(*mark.span(), end) for mark, end in zip(marks, ends[1:], strict=True) if mark[1].lower() in _SYSTEM_ROLES]
    lead = text.value[start : ends[0]]
    if lead.strip() and (
        is_prompty or (not marks and (certain or words.has_persona(lead) or "system" in path.lower()))
    ):
        turns.insert(0, (start, start, ends[0]))
    system = joined(text.slice(body, end) for _, body, end in turns).stripped()
    if system.size:
        place = Place(path, text.value.count("\n", 0, turns[0][0]) + 1, system.runs[-1].line, posixpath.basename(path))
        settings = re.findall(
            r"(?m)^[ \t]*+(?:model|\w*deployment|name|id): *+[\"']?([\w./:-]+)", header[1] if header else ""
        )
        model = next(filter(words.is_model, settings), "")
        for group in prompts.alone(Text(run._replace(place=place) for run in system.runs)):
            yield group._replace(kind="request", key=path, model=model)
