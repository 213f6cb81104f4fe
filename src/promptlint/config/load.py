"""Finds and reads the config file."""

import os
import posixpath
from collections.abc import Iterable, Mapping
from typing import Any

from promptlint.config.settings import AppConfig, Config
from promptlint.errors import PromptlintError
from promptlint.text.globs import Globs
from promptlint.tree import Tree, folders_down_to, join

MAX_CONFIG_BYTES = 512 * 1024
FILE_NAMES = ("promptlint.toml", "pyproject.toml")


def load_config(tree: Tree, start: str, file: str | None = None, cwd: str = "") -> Config:
    """The config that `file` holds or, without one, the nearest at or above the start folder."""
    if file:
        return _named_config(tree, file, cwd)
    for folder in reversed(folders_down_to(start)):
        for name in FILE_NAMES:
            path = join(folder, name)
            if name not in tree.children(folder):
                continue
            tree.require_text(path)
            if (config := parse_config(tree.read(path), path)) is not None:
                return config
    return Config()


def parse_config(content: bytes, path: str) -> Config | None:
    """The config in a file of the tree; None for a pyproject.toml without one."""
    table = _table(content, path)
    return None if table is None else _config(table, path, posixpath.dirname(path))


def _named_config(tree: Tree, file: str, cwd: str) -> Config:
    absolute = os.path.realpath(os.path.join(cwd, file))
    try:
        with open(absolute, "rb") as opened:
            content = opened.read()
    except OSError as error:
        raise PromptlintError(f"cannot read {file}: {error.strerror}") from error
    path = tree.real(absolute.replace(os.sep, "/"))
    table = _table(content, file)
    if table is None:
        raise PromptlintError(f"{file} has no [tool.promptlint] table")
    return _config(table, path or file, posixpath.dirname(path or ""))


def _table(content: bytes, path: str) -> Any:
    is_pyproject = os.path.basename(path) == "pyproject.toml"
    if is_pyproject and b"promptlint" not in content:
        return None
    if len(content) > MAX_CONFIG_BYTES:
        raise PromptlintError(f"{path} has {len(content):,} bytes, and the limit is {MAX_CONFIG_BYTES:,}")
    import tomli

    try:
        document = tomli.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise PromptlintError(f"{path} is not UTF-8, as TOML must be") from error
    except (ValueError, RecursionError) as error:
        raise PromptlintError(f"{path} is not valid TOML: {error}") from error
    tool = document.get("tool")
    nested = tool.get("promptlint") if isinstance(tool, dict) else None
    return nested if is_pyproject or (nested is not None and len(document) == 1) else document


def _config(table: Any, path: str, folder: str) -> Config:
    from promptlint.config.schema import SCHEMA, validate

    if isinstance(table, dict) and table.get("tokenizer") == "api":
        raise PromptlintError(f"{path}: the api tokenizer uses the network, so only --tokenizer can select it")
    validate(table, SCHEMA, path)

    def each(source: Mapping[str, Any], key: str) -> tuple[Globs, ...]:
        return tuple(globs([pattern], folder) for pattern in source.get(key, ()))

    return Config(
        path=path,
        folder=folder,
        budget=table.get("budget"),
        budgets=table.get("budgets", {}),
        max_growth=table.get("max-growth"),
        agents=tuple(table.get("agents", ())),
        model=table.get("model"),
        tokenizer=table.get("tokenizer", "estimate"),
        exclude=globs(table.get("exclude", ()), folder),
        prompts=each(table, "prompts"),
        tools=each(table, "tools"),
        contexts=tuple(
            AppConfig(
                app["name"], app.get("model", ""), each(app, "system"), each(app, "tools"), app.get("max-output-tokens")
            )
            for app in table.get("contexts", ())
        ),
        snapshots={server: join(folder, file) for server, file in table.get("snapshots", {}).items()},
        models=table.get("models", {}),
        plugins=tuple(table.get("plugins", ())),
        rules=table.get("rules", {}),
    )


def globs(patterns: Iterable[str], folder: str) -> Globs:
    """Patterns as people type them: `./docs` anchors, as `/docs` does."""
    return Globs((pattern[1:] if pattern.startswith("./") else pattern for pattern in patterns), folder)
