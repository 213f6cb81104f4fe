"""Finds the prompts and tools of one file, by its kind. Results are cached, so the parsers load only for a change."""

from collections.abc import Iterable, Iterator
from typing import Any

from promptlint.apps import paths
from promptlint.apps.files import Files
from promptlint.apps.found import Claim, Group, Part, as_rows, from_rows
from promptlint.apps.limits import Skip
from promptlint.errors import PromptlintError


def claimed_parts(groups: Iterable[Group], claim: Claim) -> list[Part]:
    """The tools, or else the prompts."""
    return [part for group in groups for part in group.parts if (part.schema is not None) == (claim == "tools")]


class Reader:
    def __init__(self, files: Files) -> None:
        self.files = files
        self.notes: list[str] = []

    def groups(self, path: str, claim: Claim = "") -> list[Group]:
        rows, problem = self.files.remember(f"{claim} {path}", lambda: self._read(path, claim))
        found = from_rows(rows)
        if claim in ("prompts", "tools") and not problem and not claimed_parts(found, claim):
            self.notes.append(f"{path} is named in the config, but holds no {claim} that can be read")
        if problem:
            self.notes.append(f"{problem}: {'the rest of it is' if rows else 'it is'} not counted")
        return found

    def _read(self, path: str, claim: Claim) -> list[Any]:
        found: list[Group] = []
        problem = ""
        try:
            may_be_link = claim or path.endswith(paths.TEXT_SUFFIXES)  # the others were read to be chosen
            if real := self.files.real(path) if may_be_link else path:
                found.extend(self._recognise(real, claim))
        except Skip as error:
            problem = f"{path} {error}"
        except RecursionError:
            problem = f"{path} nests too deeply"
        except PromptlintError as error:
            if claim or path.endswith(paths.TEXT_SUFFIXES):
                raise  # a prompt that is too large to count must not pass for none
            problem = str(error)
        return [as_rows(found), problem]

    def _recognise(self, path: str, claim: Claim) -> Iterator[Group]:
        found: list[Group] = []
        if path.endswith(paths.SOURCE_SUFFIXES):
            from promptlint.apps.source_files import SourceFile

            yield from SourceFile(self.files, path).groups(claim)
            return
        if path.endswith(paths.DATA_SUFFIXES):
            from promptlint.apps import data_files

            found = [group for group in data_files.groups(self.files, path, certain=claim == "tools") if group.parts]
            yield from found
        is_text = not path.endswith(paths.DATA_SUFFIXES)
        if not found and claim != "tools" and (claim or (is_text and not paths.is_agents_own(path))):
            from promptlint.apps import prompt_files

            yield from prompt_files.groups(self.files, path, certain=bool(claim))
