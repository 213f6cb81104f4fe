"""Gives each bundle the best destination that takes it."""

import math
from collections.abc import Sequence, Set

from promptlint import progress
from promptlint.advice.files import is_skill
from promptlint.extract.bundle import Bundle
from promptlint.extract.choose.grouping import is_log
from promptlint.extract.destinations import destinations_for
from promptlint.extract.destinations.base import Placement, Site
from promptlint.extract.readers import Readers
from promptlint.extract.section import SectionToMove
from promptlint.extract.workspace import CannotMove
from promptlint.model import Context

MIN_SAVING = 100  # tokens; less is not worth the risk that the agent does not find the text
SMALLEST_FILE = 600  # tokens; a shorter one is not worth turning into a pointer
ENTRY_TOKENS = 5  # around a name and a description in a listing


class Placer:
    def __init__(self, readers: Readers, spared: Set[str] = frozenset()) -> None:
        self.readers, self.spared = readers, spared
        self.skill_room = math.inf
        self.ruled_out: dict[tuple[Bundle, str], str] = {}  # why a bundle cannot go to a file
        self.refusals: dict[Bundle, CannotMove] = {}

    def place_all(self, bundles: Sequence[Bundle]) -> dict[Bundle, Placement]:
        """The largest first, which get the skills if the listings cannot hold all."""
        site = Site(self.readers, self.spared, self.skill_room)
        site.claim(section.path for bundle in bundles for section in bundle.leaving)
        placements, self.refusals = {}, {}
        for bundle in bundles:
            progress.stage(f"moving {bundle.first.target.address}")
            try:
                placement = self._place(site, bundle)
            except CannotMove as error:
                self.refusals[bundle] = error
                continue
            placements[bundle] = placement
            site.claim([placement.file, *placement.files, *placement.links])
            if placement.is_skill:
                site.skill_room -= 1
                site.skills[placement.name] = bundle
                site.claim([placement.file.rpartition("/")[0]])
        return placements

    def _place(self, site: Site, bundle: Bundle) -> Placement:
        for destination in destinations_for(bundle):
            placement = destination.place(site, bundle)
            if placement is None:
                continue
            if why := self.ruled_out.get((bundle, placement.file.rpartition("/")[0])):
                site.obstacles.setdefault(bundle, why)
                continue
            if not bundle.is_explicit:
                _check_remains(bundle, placement)
            saving = sum(estimate_savings(self.readers.contexts, bundle, placement).values())
            if saving < MIN_SAVING and not bundle.is_explicit:
                raise CannotMove(f"it would save only {saving} tokens" if saving else "it would save nothing")
            return placement
        if self.readers.tree.is_ignored(bundle.first.path):
            raise CannotMove(f"git ignores {bundle.first.path}, but would not ignore the new file")
        raise CannotMove(f"it has nowhere to go: {site.obstacles.get(bundle, 'no folder can be made')}")


def _check_remains(bundle: Bundle, placement: Placement) -> None:
    """Unasked, a move leaves only what makes sense alone."""
    if not placement.pointer or bundle.original:
        return
    can_be_found = bundle.label.is_specific or placement.loaded_by or is_skill(bundle.first.path)
    if not can_be_found and not is_log("".join(section.cut.section for section in bundle.sections)):
        raise CannotMove("no heading in it says when it is needed; --section with --description moves it")
    if not all(section.reminders.is_tidy for section in bundle.sections):
        raise CannotMove("it has orders for every task that make no sense without the rest; --section moves it anyway")
    if bundle.is_whole_file and not placement.edit and not placement.loaded_by and bundle.tokens < SMALLEST_FILE:
        raise CannotMove("it is a short file, of which only a pointer would be left")


def estimate_savings(contexts: Sequence[Context], bundle: Bundle, placement: Placement) -> dict[SectionToMove, int]:
    """What each section saves the agent that pays most for it. The first bears the cost of finding the text again."""
    costs = bundle.first.costs
    count = next((each for each in contexts if costs.get(each.name) == bundle.first.tokens), contexts[0]).count
    savings = {}
    for section in bundle.sections:
        stays = section.cut.heading + section.kept_text if placement.pointer and not bundle.original else ""
        savings[section] = section.tokens - count(stays)
    savings[bundle.first] -= count(placement.pointer) + (
        (placement.listed and count(placement.listed) + ENTRY_TOKENS) or 0
    )
    return {section: max(0, saving) for section, saving in savings.items()}
