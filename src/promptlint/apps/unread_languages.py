"""Notices an LLM app or an MCP server in a language that we do not read, by what its manifest depends on."""

import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from promptlint.errors import PromptlintError
from promptlint.scan import Scope
from promptlint.tree import inside


class Ecosystem(NamedTuple):
    language: str
    manifests: tuple[str, ...]  # how their names end
    dependency: str  # a pattern whose group is the name of a dependency


_QUOTED = r"""["']([^"'\s]+)["']"""
_ECOSYSTEMS = (
    Ecosystem("Java", ("pom.xml",), r"<(?:artifact|group)Id>([^<]+)<"),
    Ecosystem("Java or Kotlin", (".gradle", ".gradle.kts", ".versions.toml"), r"""["']([\w.-]+:[\w.-]+)"""),
    Ecosystem("C#", (".csproj", "Directory.Packages.props"), r'<Package(?:Reference|Version)\s+Include="([^"]+)"'),
    Ecosystem("Rust", ("Cargo.toml",), r"(?m)^(?:\[[\w.-]*dependencies\.)?([\w-]+)(?:\.workspace)?(?: *=|\])"),
    Ecosystem("Ruby", ("Gemfile", ".gemspec"), rf"(?m)^\s*+(?:gem|\w+\.add_\w*dependency)[ (]{_QUOTED}"),
    Ecosystem("PHP", ("composer.json",), r'"([\w.-]+/[\w.-]+)"\s*:'),
    Ecosystem("Swift", ("Package.swift",), r'url:\s*"https://[^/"]+/([^"]+)"'),
    Ecosystem("Elixir", ("mix.exs",), r"\{:(\w+),"),
    Ecosystem("Dart", ("pubspec.yaml",), r"(?m)^  (\w+):"),
)
_MANIFESTS = tuple(name for ecosystem in _ECOSYSTEMS for name in ecosystem.manifests)
# Whole words of a library's name. Any punctuation may stand for a hyphen.
_MCP_LIBRARIES = "mcp|rmcp|modelcontextprotocol"
_LLM_LIBRARIES = (
    "openai|anthropic|langchain|langchain4j|langchainrb|spring-ai|springframework-ai|semantickernel|extensions-ai"
    "|agents-ai|genai|generative-?ai|bedrockruntime|ollama|ollamasharp|ruby-llm|rig-core|koog|prism-php|llphant"
)
_MAX_MANIFEST_BYTES = 2**18


def note_unread_languages(scope: Scope, paths: Iterable[str]) -> list[str]:
    """At most one note, about the first such manifest whose folder has no snapshot in the config."""
    manifests = sorted((path for path in paths if path.endswith(_MANIFESTS)), key=lambda path: (path.count("/"), path))
    for path in manifests:
        if not (scope.config.exclude.matches(path) or _has_snapshot(scope, path)) and (note := _note(scope, path)):
            return [note]
    return []


def _has_snapshot(scope: Scope, manifest: str) -> bool:
    """Whether a snapshot is named for a place in the manifest's folder, or for a folder above it."""
    folder = posixpath.dirname(manifest)
    places = ("" if name == "./" else name.partition(":")[0].rstrip("/") for name in scope.config.snapshots)
    return any(inside(place, folder) or inside(folder, place) for place in places)


def _note(scope: Scope, path: str) -> str | None:
    ecosystem = next(ecosystem for ecosystem in _ECOSYSTEMS if path.endswith(ecosystem.manifests))
    names: list[str] = []
    with suppress(PromptlintError):
        text, _ = scope.tree.excerpt(path, _MAX_MANIFEST_BYTES)
        names = re.findall(ecosystem.dependency, text)
    if library := _find_library(names, _LLM_LIBRARIES):
        command = "promptlint snapshot --app --output FILE -- COMMAND"
    elif library := _find_library(names, _MCP_LIBRARIES):
        command = "promptlint snapshot --output FILE -- COMMAND"
    else:
        return None
    return (
        f"{path} depends on {library}, but prompts and tools in {ecosystem.language} source are not read: "
        f"to count them, run `{command}`"
    )


def _find_library(names: list[str], libraries: str) -> str | None:
    pattern = re.compile(f"-(?:{libraries})-")
    return next((name for name in names if pattern.search(re.sub(r"[\W_]", "-", f"-{name.lower()}-"))), None)
