"""How an agent's rules are written, for `extract` to write one."""

from collections.abc import Mapping
from typing import Literal, NamedTuple


class RuleForm(NamedTuple):
    folder: str
    ending: str  # of a rule's file name
    paths_key: str  # the frontmatter key that holds its globs
    paths_style: Literal["list", "commas", "quoted commas"] = "list"
    when_scoped: Mapping[str, str] = {}  # the other entries of a rule that loads by path
    when_described: Mapping[str, str] = {}  # those of one that the model picks by its description, if there are such
    include: str = ""  # makes another file load along with a scoped rule; {} stands for its path from the project

    def holds(self, path: str) -> bool:
        return f"/{self.folder}/" in f"/{path}" and path.endswith(self.ending)
