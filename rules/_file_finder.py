"""Finds the file that a broken import was meant to name."""

import posixpath

from promptlint.model.issues import ImportLimits
from promptlint.tree import Tree, folders_down_to, inside, join
from promptlint.tree.secrets import is_secret


class FileFinder:
    """Offers only files that the agent can import. It indexes each folder and name once, however many imports fail."""

    def __init__(self, tree: Tree, limits: ImportLimits) -> None:
        self.tree = tree
        self._limits = limits
        self._names_by_lower_case: dict[str, dict[str, str]] = {}  # by folder
        self._shallowest: dict[str, dict[str, str]] = {}  # by file name, then by folder

    def can_import(self, path: str) -> bool:
        """Whether the agent would import a file. A repair must never lead to a secret."""
        real = self.tree.real(path) or path
        if not self.tree.is_file(path) or is_secret(real) or not inside(real, self._limits.folder):
            return False
        extension = posixpath.splitext(path)[1]
        allowed = self._limits.extensions
        return not allowed or not extension or extension[1:].lower() in allowed

    def find_from_above(self, written: str, base: str, importer: str) -> str:
        """Find the file that a path names from `base` or a folder further up, in any letter case; or return ""."""
        for folder in reversed(folders_down_to(base)):
            path = self._correct_case(posixpath.normpath(join(folder, written.lstrip("/"))))
            if self.can_import(path) and self.tree.real(path) != importer:
                return path
        return ""

    def find_nearest(self, name: str, base: str) -> str:
        """Find the file of that name that the fewest steps up and down lead to from `base`; or return ""."""
        shallowest = self._index_by_folder(name)
        candidates = []
        for steps_up, folder in enumerate(reversed(folders_down_to(base))):
            if path := shallowest.get(folder):
                steps_down = path.removeprefix(f"{folder}/").count("/")
                candidates.append((steps_up + steps_down, path))
        return min(candidates)[1] if candidates else ""

    def _index_by_folder(self, name: str) -> dict[str, str]:
        """Map each folder to the shallowest file of that name in or below it."""
        if name not in self._shallowest:
            index = self._shallowest[name] = {}
            paths = filter(self.can_import, self.tree.named(name))
            for path in sorted(paths, key=lambda path: path.count("/")):
                for folder in folders_down_to(posixpath.dirname(path)):
                    index.setdefault(folder, path)
        return self._shallowest[name]

    def _correct_case(self, written: str) -> str:
        path = ""
        for name in written.split("/"):
            names = self.tree.children(path)
            if path not in self._names_by_lower_case:
                self._names_by_lower_case[path] = {other.lower(): other for other in reversed(list(names))}
            if name not in names:
                name = self._names_by_lower_case[path].get(name.lower(), name)
            path = join(path, name)
        return path
