"""A duplicate goes, since all of its readers load another copy."""

from promptlint.extract.bundle import Bundle
from promptlint.extract.destinations.base import Placement, Site


def place(site: Site, bundle: Bundle) -> Placement | None:
    if bundle.original is None:
        return None
    path = bundle.original.path
    # A file is never deleted: other files, and people, may know it by its name.
    pointer = bundle.label.pointer(path) if bundle.is_whole_file else ""
    return Placement(path, pointer=pointer, note="a duplicate of the text there")
