"""Labels sections with what the repository around them tells: its files, its language and its name."""

import re
from collections.abc import Callable, Sequence

from promptlint.advice.files import is_main
from promptlint.advice.globs.path_index import index_paths
from promptlint.errors import PromptlintError
from promptlint.extract.address import Target
from promptlint.extract.section import SectionToMove
from promptlint.extract.wording.breadth import names_one_thing
from promptlint.extract.wording.describe import label_sections
from promptlint.extract.wording.headings import without_project_name
from promptlint.extract.wording.label import Label
from promptlint.extract.wording.languages import SAMPLE
from promptlint.extract.wording.passage import Passage, is_a_thing
from promptlint.tree import Tree


def label_of(sections: Sequence[SectionToMove]) -> Label:
    path = sections[0].path if sections[0].target.is_whole and len(sections) == 1 else ""
    tree = sections[0].tree
    main_text = _read_opening(tree, is_main)
    titles = [main_text, _read_opening(tree, lambda name: name == "README.md")]
    passages = []
    for section in sections:
        heading, above = without_project_name(section.target.heading, titles), _tell_context(section.target, sections)
        passages.append(Passage(heading, above, section.cut.body, path))
    return label_sections(passages, sections[0].cut.text, index_paths(tree), main_text)


def _tell_context(target: Target, sections: Sequence[SectionToMove]) -> str:
    """A chapter such as "Ops and conventions" says nothing about one of its parts."""
    is_miscellany = target.is_in_a_chapter or (len(sections) == 1 and re.search(r" & | and ", target.above))
    return "" if is_miscellany and not names_one_thing(target.above) and is_a_thing(target.heading) else target.above


def _read_opening(tree: Tree, is_wanted: Callable[[str], bool]) -> str:
    """Of the largest such file in the root."""
    paths = [name for name in tree.children("") if is_wanted(name) and tree.is_file(name)]
    try:
        return tree.excerpt(max(paths, key=tree.size))[0][:SAMPLE] if paths else ""
    except PromptlintError:
        return ""  # it only hints at a language and a name
