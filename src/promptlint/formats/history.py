"""What `show --history` adds to the breakdown."""

from collections.abc import Iterator, Sequence

from click import style

from promptlint.formats.plain import columns, plain, plural, shorten
from promptlint.model import Context, Piece
from promptlint.model.history import WIDE_SCOPE, History, format_share

MAX_SCOPED = 10
MAX_CELL = 64  # characters


def history_lines(context: Context, scoped: Sequence[Piece], history: History, everything: bool) -> Iterator[str]:
    """Say what a typical change loads, and how often each scoped piece does. Those that add most come first."""
    typical = history.typical_tokens(context)
    occasion = "A typical change" if history.source == "commits" else "Reading a typical file"
    least = "at least " if context.partial else ""
    yield style(f"  {occasion}: {typical - context.total_tokens:,} more, {least}{typical:,} in all", bold=True)
    shares = {piece: history.load_share(piece) or 0 for piece in scoped}
    ranked = sorted(scoped, key=lambda piece: (-piece.tokens * shares[piece], -piece.tokens))
    shown = ranked if everything else ranked[:MAX_SCOPED]
    rows = []
    for piece in shown:
        remark = "so its scope saves little" if shares[piece] > WIDE_SCOPE else shorten(piece.when, MAX_CELL)
        how_often = f"{format_share(shares[piece])} of {history.source}"
        rows.append((f"    {piece.tokens:,}", how_often, shorten(piece.path, MAX_CELL), style(remark, dim=True)))
    if rows:
        yield from columns(rows, ">><<")
    if len(ranked) > len(shown):
        yield style(f"    and {len(ranked) - len(shown):,} more, which --all lists", dim=True)


def explain_history(history: History) -> str:
    if history.source == "commits":
        return f"History: the last {plural(len(history.changes), 'commit')}."
    return f"History: none, as {plain(history.why_no_commits)}. Shares are of {plural(len(history.changes), 'file')}."
