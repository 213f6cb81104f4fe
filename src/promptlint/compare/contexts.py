"""Pairs the contexts and pieces of two scans, and works out what changed in each."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from promptlint.compare.deferred import Pair, compare_deferred
from promptlint.compare.matching import Pairing
from promptlint.compare.moves import Location, PhraseIndex
from promptlint.compare.sections import changed_sections
from promptlint.model import Context, Piece
from promptlint.model.changes import ContextChange, PieceChange, SectionChange

Renames = Mapping[str, str]  # old path -> new path
# Gives the location of each phrase that no piece has, from a context's changed pieces and the context as it is now.
Documents = Callable[[Sequence[Pair], Context | None], Mapping[str, Location]]

_NAMED_KINDS = ("listing", "system_prompt", "tool")  # a piece of any other kind is a file, known by its path


def pair_contexts(
    base: Sequence[Context], head: Sequence[Context], renames: Renames
) -> list[tuple[Context | None, Context | None]]:
    """Pair each context of the base with its counterpart, or with None.

    The name is not enough for an app: it changes with a file or a variable, and equal names are numbered in order.
    A plugin can be renamed too.
    """

    def files(context: Context) -> tuple[str, ...] | None:
        if context.kind == "agent" or not context.always:
            return None
        return tuple(sorted({renames.get(piece.path, piece.path) for piece in context.always}))

    def app_text(context: Context) -> str:
        if context.kind != "app":
            return ""
        return "\n".join(piece.body for piece in context.always)

    pairing = Pairing(base, head)
    pairing.by(lambda context: (context.name.partition("#")[0], app_text(context)))
    pairing.by(lambda context: context.name)
    pairing.by_text(app_text)
    pairing.by(files)
    return pairing.aligned()


def compare_contexts(old: Context | None, new: Context | None, renames: Renames, documents: Documents) -> ContextChange:
    """Work out what changed in one context. It is None on the side where it does not exist."""
    context = new or old
    assert context is not None
    pairs = _discount_preamble(pair_changed_pieces(old, new, renames))
    sources = PhraseIndex([before for before, _ in pairs if before])
    destinations = PhraseIndex([after for _, after in pairs if after], cache(partial(documents, pairs, new)))

    changes = []
    total_deferred = 0
    for before, after in pairs:
        if not _if_always_loaded(before) and not _if_always_loaded(after):
            continue
        change, deferred = _compare_pieces(before, after, sources, destinations)
        total_deferred += deferred
        if change.change or change.sections or change.old_path:
            changes.append(change)
    changes.sort(key=lambda change: -abs(change.change))

    return ContextChange(
        name=context.name,
        kind=context.kind,
        before=old.total_tokens if old else None,
        after=new.total_tokens if new else None,
        pieces=tuple(changes),
        deferred=total_deferred,
        deferred_pieces=compare_deferred(pairs),
        new_uncounted=_find_new_uncounted(old, new),
        folder=context.folder,
    )


def pair_changed_pieces(old: Context | None, new: Context | None, renames: Renames) -> list[Pair]:
    return [pair for pair in _pair_pieces(old, new, renames) if not _is_unchanged(*pair)]


def _find_new_uncounted(old: Context | None, new: Context | None) -> tuple[str, ...]:
    """Text that the clone lacks is left out, since it is a gap. So are an app's parts: its total reads "at least"."""
    if new is None or new.kind == "app":
        return ()
    known = old.uncounted if old else ()
    lacking = tuple(f"{path} (" for path in new.missing_text)
    return tuple(name for name in new.own_uncounted if name not in known and not name.startswith(lacking))


def _discount_preamble(pairs: list[Pair]) -> list[Pair]:
    """Keep a preamble that only passed from one piece to another out of the changes.

    A preamble is counted with the first piece. When a tool is added in front, the old first tool seems to shrink,
    although its text is the same. So leave that one out, and take the preamble off the added tool instead.
    """
    shifted = 0
    changed = []
    for old, new in pairs:
        if old and new and _has_same_text(old, new):
            shifted += new.tokens - old.tokens
        else:
            changed.append((old, new))
    if not shifted:
        return pairs

    went_to_added_piece = shifted < 0
    if went_to_added_piece:
        candidates = _only_in_second(changed)
    else:
        candidates = _only_in_second([(new, old) for old, new in changed])
    if not candidates:
        return pairs
    index, holder = max(candidates, key=lambda item: item[1].tokens - item[1].body_tokens)
    if holder.tokens <= abs(shifted):
        return pairs

    discounted = replace(holder, hidden_tokens=holder.hidden_tokens - abs(shifted))
    old, new = changed[index]
    changed[index] = (old, discounted) if went_to_added_piece else (discounted, new)
    return changed


def _only_in_second(pairs: list[Pair]) -> list[tuple[int, Piece]]:
    """List the pieces that always load only as the second of their pair, each with the pair's index."""
    return [
        (index, second)
        for index, (first, second) in enumerate(pairs)
        if second and second.load == "always" and not _if_always_loaded(first)
    ]


def _pair_pieces(old: Context | None, new: Context | None, renames: Renames) -> Iterator[Pair]:
    """Pair files by their path, and listings, prompts and tools by their name or else their text."""

    def path(piece: Piece) -> str:
        return renames.get(piece.path, piece.path)

    before = old.pieces if old else ()
    after = new.pieces if new else ()

    files = Pairing(
        [piece for piece in before if piece.kind not in _NAMED_KINDS],
        [piece for piece in after if piece.kind not in _NAMED_KINDS],
    )
    files.by(lambda piece: (path(piece), piece.load))
    files.by(path)
    yield from files.aligned()

    for kind in _NAMED_KINDS:
        named = Pairing(
            [piece for piece in before if piece.kind == kind],
            [piece for piece in after if piece.kind == kind],
        )
        named.by(lambda piece: (path(piece), piece.name, piece.load))
        named.by(lambda piece: (path(piece), piece.name))
        named.by(lambda piece: piece.name)
        named.by_text(lambda piece: piece.body)
        yield from named.aligned()


def _is_unchanged(old: Piece | None, new: Piece | None) -> bool:
    if old is None or new is None or not _has_same_text(old, new):
        return False
    return new.load != "always" or old.tokens == new.tokens


def _has_same_text(old: Piece, new: Piece) -> bool:
    return (old.path, old.load, old.body) == (new.path, new.load, new.body)


def _if_always_loaded(piece: Piece | None) -> Piece | None:
    return piece if piece and piece.load == "always" else None


def _compare_pieces(
    old: Piece | None, new: Piece | None, sources: PhraseIndex, destinations: PhraseIndex
) -> tuple[PieceChange, int]:
    """Return the change, and how many of its tokens now load later instead of always."""
    piece = new or old
    assert piece is not None
    before = _if_always_loaded(old)
    after = _if_always_loaded(new)
    has_same_body = before and after and before.body == after.body

    sections: list[SectionChange] = []
    deferred = 0
    if piece.kind not in ("listing", "tool") and not has_same_body:
        sections, deferred = _compare_sections(before, after, sources, destinations)
    elif before and new and not after:
        deferred = before.tokens

    change = PieceChange(
        kind=piece.kind,
        name=piece.name,
        path=piece.path,
        line=new.line if new else 0,
        before=before.tokens if before else 0,
        after=after.tokens if after else 0,
        load_before=old.load if old else None,
        load_after=new.load if new else None,
        old_path=old.path if old and old.path != piece.path else "",
        sections=tuple(sections),
    )
    return change, deferred


def _compare_sections(
    old: Piece | None, new: Piece | None, sources: PhraseIndex, destinations: PhraseIndex
) -> tuple[list[SectionChange], int]:
    """Return the sections whose size changed, largest change first, and how many tokens now load later."""
    changes = []
    deferred = 0
    for before, after in changed_sections(old, new):
        if after.tokens == before.tokens:
            continue
        if after.tokens < before.tokens:
            moves = destinations.find_moves(before.text, after.text, before.tokens - after.tokens)
            deferred += sum(move.tokens for move in moves if move.load in ("conditional", "on-demand"))
        else:
            moves = sources.find_moves(after.text, before.text, after.tokens - before.tokens)
        trail = after.trail if after.line else before.trail
        largest_move = moves[0] if moves else None
        changes.append(SectionChange(trail, after.line, before.tokens, after.tokens, largest_move))
    changes.sort(key=lambda change: -abs(change.change))
    return changes, deferred
