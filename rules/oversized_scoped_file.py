from collections.abc import Iterator, Mapping
from typing import Any

from promptlint.model import Finding
from promptlint.scan import Scan
from promptlint.shares import exceeds, largest_sections

SEVERITY = "warning"
OPTIONS = {"max-tokens": 5000}


def check(scan: Scan, options: Mapping[str, Any]) -> Iterator[Finding]:
    limit = options["max-tokens"]
    # Where another agent always loads the file, oversized-section has more to say.
    always = {piece.path for context in scan.contexts for piece in context.always if piece.kind != "listing"}
    for context in scan.contexts:
        for piece in context.pieces:
            is_scoped = piece.load == "conditional" and piece.kind in ("instructions", "import", "rule")
            if is_scoped and piece.path not in always and exceeds(piece, limit):
                yield Finding(
                    piece.path,
                    1,
                    f"adds {piece.body_tokens:,} tokens to every later request {piece.when}".rstrip(),
                    f"keep what all work there needs, and move the rest into skills{largest_sections(piece)}",
                    end_line=piece.end_line,
                    tokens=piece.body_tokens,
                    contexts=(context.name,),
                )
