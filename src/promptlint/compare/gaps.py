"""Makes both sides count the same files of an app, and says where that could not be done."""

from collections.abc import Callable, Collection, Iterator, Mapping

from promptlint.apps.screen import paths
from promptlint.compare.contexts import paired_contexts
from promptlint.compare.files import text_or_nothing
from promptlint.compare.likeness import Pairing, phrases, weight
from promptlint.model import Context, Skipped
from promptlint.model.changes import Gap
from promptlint.scan import Scan, Scope

_CODE_AND_DATA = paths.SOURCE_SUFFIXES + paths.DATA_SUFFIXES
_HOW_TO_GO_ON = "make the file readable again, or add it to `exclude`"


def scope_for_base(head: Scan, changed: Collection[str]) -> Scope:
    """The base reads the code and data that the work tree does, even if a mark said then that they were generated."""
    wanted = tuple(path for path in head.app_files if path in changed and path.endswith(_CODE_AND_DATA))
    return head.scope._replace(always_read=wanted)


def count_alike(
    base: Scan, head: Scan, changed: Collection[str], rescan: Callable[[Scope], Scan]
) -> tuple[Scan, list[Gap]]:
    """The work tree's scan with every app file that the base counted, and the gaps that remain."""
    places = _places_now(base, head, changed)
    hidden = _hidden_files(base, head, places)
    if hidden:
        head = rescan(head.scope._replace(always_read=tuple(hidden)))
    skipped = [*head.skipped, *_out_of_reach(head, places, hidden)]
    return head, [*_skipped_now(base, head, skipped, places, changed), *_skipped_in_base(base, head, changed)]


def moved_to_run_time(base: Scan, head: Scan, renames: Mapping[str, str], known: list[Gap]) -> Iterator[Gap]:
    """An exact total that became a smaller lower bound need not have fallen."""
    explained = {name for gap in known for name in gap.contexts}
    if not any(context.kind == "app" and context.partial for context in head.contexts):
        return
    for old, new in paired_contexts(base.contexts, head.contexts, renames):
        if not (old and new) or new.kind != "app" or new.name in explained:
            continue
        if new.partial and not old.partial and _is_smaller(new, old):
            path = next((piece.path for piece in new.always if piece.partial), "")
            yield Gap(path, f"part of {new.name} is now known only at run time", contexts=(new.name,))


def _is_smaller(new: Context, old: Context) -> bool:
    return sum(new.count(piece.body) for piece in new.always) < sum(new.count(piece.body) for piece in old.always)


def _places_now(base: Scan, head: Scan, changed: Collection[str]) -> dict[str, str]:
    """For each file that the base's apps came from, where it is now. One that was deleted is left out."""
    before, now = base.scope.tree, head.scope.tree
    in_apps = (piece.path for context in base.contexts if context.kind == "app" for piece in context.pieces)
    counted = dict.fromkeys((*base.app_files, *in_apps))
    places = {path: now.real(path) or path for path in counted if now.is_file(path) or now.is_link(path)}
    gone = [(path, text_or_nothing(before, path)) for path in counted if path not in places]
    if not gone:
        return places
    added = [path for path in sorted(changed) if now.real(path) == path and not before.is_file(path)]
    arrivals = [(path, text_or_nothing(now, path)) for path in added]
    for old, new in Pairing(gone, arrivals).by_text(lambda file: file[1]).aligned():
        if old and new and _holds_most_of(new[1], old[1]):
            places[old[0]] = new[0]
    return places


def _holds_most_of(new_text: str, old_text: str) -> bool:
    old = phrases(old_text)
    return 2 * weight(old & phrases(new_text)) >= weight(old)


def _hidden_files(base: Scan, head: Scan, places: Mapping[str, str]) -> list[str]:
    """Files that the base's search found and the work tree's did not, although they are still there."""
    seen = {*head.app_files, *(file.path for file in head.skipped)}
    loaded = {piece.path for context in head.contexts for piece in context.pieces}
    names = {context.name for context in base.contexts}
    hidden = []
    for path in base.app_files:
        place = places.get(path)
        if place is None or place in seen:
            continue
        if path.endswith(_CODE_AND_DATA) and place.endswith(_CODE_AND_DATA):
            hidden.append(place)
        elif place not in loaded and not paths.is_agents_own(place) and (path in names or place != path):
            hidden.append(place)  # unlike a text file that only some code used, and no longer does
    return hidden


def _out_of_reach(head: Scan, places: Mapping[str, str], hidden: Collection[str]) -> Iterator[Skipped]:
    for old, place in places.items():
        if problem := head.scope.tree.link_problem(place):
            yield Skipped(place, problem)
        elif place in hidden and place != old and not place.endswith(_CODE_AND_DATA + paths.TEXT_SUFFIXES):
            yield Skipped(place, f"was {old}, and is now a kind of file that is not read")


def _skipped_now(
    base: Scan, head: Scan, skipped: list[Skipped], places: Mapping[str, str], changed: Collection[str]
) -> Iterator[Gap]:
    old_paths = {place: old for old, place in places.items()}
    skipped_before = {file.path for file in base.skipped}
    for file in skipped:
        if file.path in skipped_before and file.path not in changed:
            continue  # the same is missing on both sides
        old_path = old_paths.get(file.path, file.path)
        olds, news = _apps_from(base, old_path), _apps_from(head, file.path)
        # A file that was never read in full blocks only the change that loses more of it.
        is_lost = file.path in old_paths and (old_path not in skipped_before or _total(news) < _total(olds))
        fails = is_lost and not head.scope.config.exclude.matches(file.path)
        names = tuple(dict.fromkeys(context.name for context in (*olds, *news)))
        yield Gap(file.path, file.note, _HOW_TO_GO_ON, fails, names)


def _skipped_in_base(base: Scan, head: Scan, changed: Collection[str]) -> Iterator[Gap]:
    """A repair must be able to pass. What it brings to light counts as new, so no growth is hidden."""
    still_skipped = {file.path for file in head.skipped}
    for file in base.skipped:
        if file.path in changed and file.path not in still_skipped and head.scope.tree.is_file(file.path):
            yield Gap(file.path, f"in the base, {file.note}")


def _apps_from(scan: Scan, path: str) -> list[Context]:
    """The apps that are named after a file, or have text from it."""
    return [
        context
        for context in scan.contexts
        if context.kind == "app"
        and (context.name.startswith(f"{path}:") or any(piece.path == path for piece in context.pieces))
    ]


def _total(contexts: list[Context]) -> int:
    return sum(context.total_tokens for context in contexts)
