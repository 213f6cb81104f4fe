"""Opens the files that the config's `snapshots` names."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from promptlint.errors import FileError
from promptlint.tree import Tree


class SnapshotFile(NamedTuple):
    path: str
    owner: str  # "the MCP server github"
    option: str = ""  # of `promptlint snapshot`, for writing it

    def require_in(self, tree: Tree) -> None:
        if not tree.is_file(self.path):
            raise self.error("is not a file of the repository")
        tree.require_text(self.path)

    def parse(self, text: str) -> Mapping[str, Any]:
        try:
            data = json.loads(text.removeprefix("\ufeff"))
        except (ValueError, RecursionError) as error:
            raise self.error(f"is not valid JSON: {error}") from error
        return data if isinstance(data, dict) else {}

    def check_tools(self, tools: Any, *keys: str) -> list[dict[str, Any]]:
        """Return `tools` if it is a list of objects, each with a text under one of the keys."""

        def is_named(tool: Any) -> bool:
            return isinstance(tool, dict) and any(isinstance(tool.get(key), str) and tool[key] for key in keys)

        if not isinstance(tools, list) or not all(map(is_named, tools)):
            raise self.error('has no "tools" list with a name for each')
        return tools

    def error(self, problem: str) -> FileError:
        command = " ".join(filter(None, ["promptlint snapshot", self.option, f"--output {self.path} -- COMMAND"]))
        return FileError(self.path, f"{self.path}, the snapshot of {self.owner}, {problem}; write it with `{command}`")
