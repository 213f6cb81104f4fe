"""The editor's folders and open files."""

import os
from collections.abc import Collection, Iterable, Iterator

from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from promptlint.server.documents import Buffer, EditorFile
from promptlint.server.folder import Folder
from promptlint.tree import inside
from promptlint.tree.work import find_root


class OpenFolders:
    """Keeps the text of the open files, and checks each folder again once one of its files has changed."""

    def __init__(self, codec: PositionCodec) -> None:
        self._codec = codec
        self._buffers: dict[str, Buffer] = {}  # by URI, the last edited last
        self._folders: dict[str, Folder] = {}  # by where the editor says that they are
        self._outdated: set[Folder] = set()

    @property
    def folders(self) -> Collection[Folder]:
        return self._folders.values()

    def set_folders(self, uris: Iterable[str]) -> None:
        """Without any folder, the git repositories of the open files take their place."""
        locations = list(_to_locations(uris))
        if not locations:
            files = map(os.path.realpath, _to_locations(self._buffers))
            locations = list(filter(None, (find_root(os.path.dirname(file)) for file in files)))
        known, self._folders = self._folders, {}
        for location in dict.fromkeys(filter(os.path.isdir, locations)):
            if location not in known:
                known[location] = Folder(location, self._codec)
                self._outdated.add(known[location])
            self._folders[location] = known[location]

    def put(self, buffer: Buffer) -> None:
        self.close(buffer.uri)
        self._buffers[buffer.uri] = buffer

    def close(self, uri: str) -> None:
        self._buffers.pop(uri, None)
        self._outdated.update(folder for folder in self.folders if folder.path_of(uri))

    def refresh(self) -> None:
        for folder in self.folders:
            folder.refresh()
            self._outdated.add(folder)

    def check(self) -> None:
        """Bring the reports up to date."""
        outdated, self._outdated = self._outdated, set()
        for folder in self.folders:
            if folder in outdated:
                folder.check(self._buffers.values())

    def find(self, uri: str) -> tuple[Folder, str, EditorFile] | None:
        """An open file's folder, path and text. Of several folders in its repository, the nearest above it."""
        found = []
        for folder in self.folders:
            if path := folder.path_of(uri):
                found += [(folder, path, document) for document in folder.documents(path) if document.uri == uri]

        def nearness(place: tuple[Folder, str, EditorFile]) -> tuple[bool, int]:
            project, path = place[0].project, place[1]
            return inside(path, project.start), len(project.root) + len(project.start)

        return max(found, key=nearness, default=None)


def _to_locations(uris: Iterable[str]) -> Iterator[str]:
    """The paths on disk of those URIs that have one."""
    return filter(None, map(to_fs_path, uris))
