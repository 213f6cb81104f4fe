"""A file that no agent lists, and that each finds by the pointer alone."""

import posixpath

from promptlint.extract.bundle import Bundle
from promptlint.extract.destinations.base import Placement, Site
from promptlint.extract.destinations.folders import free_file, git_accepts, real_folder
from promptlint.extract.destinations.skill import skill_folders
from promptlint.tree import join

LAST_RESORT = "docs/agents"


def place(site: Site, bundle: Bundle) -> Placement | None:
    beside_skills = join(posixpath.dirname(skill_folders(bundle.readers)[0]), "docs")
    for home in (beside_skills, LAST_RESORT):
        folder = real_folder(site.readers.tree, join(bundle.project, home))
        if folder is None:
            continue
        name, path = free_file(site, bundle, folder, ".md", "")
        if git_accepts(site, bundle, folder, [path]):
            note = f"a plain file, since {site.obstacles.get(bundle, 'no better folder can be made')}"
            return Placement(path, name, "", bundle.label.pointer(path), note=note)
    return None
