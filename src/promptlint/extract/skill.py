"""The files of a skill."""

import json
import re

# Claude Code runs, substitutes or attaches these in a skill's body, and keeps the comments that it strips elsewhere.
_READ_DIFFERENTLY = r"!`|(?:```|~~~)[ \t]*!|\$ARGUMENTS|\$\d|\$\{CLAUDE_|(?<![\w`])@[\w./~$-]|<!--"
# The specification advises under 5,000 tokens and 500 lines; compaction keeps about 20,000 characters.
MAX_TOKENS = 4900
MAX_LINES = 490
MAX_CHARACTERS = 19_000
REFERENCE = "reference.md"


def fits_a_skill(text: str, tokens: int) -> bool:
    is_short = tokens <= MAX_TOKENS and text.count("\n") <= MAX_LINES and len(text) <= MAX_CHARACTERS
    return is_short and not re.search(_READ_DIFFERENTLY, text)


def frontmatter(name: str, description: str) -> str:
    # A JSON string is a double-quoted YAML scalar. Some readers end the frontmatter at any "---", even a quoted one.
    quoted = json.dumps(" ".join(description.split()), ensure_ascii=False).replace("---", r"-\x2d-")
    is_text_to_yaml = re.search("[a-z]-[a-z]", name)
    return f"---\nname: {name if is_text_to_yaml else json.dumps(name)}\ndescription: {quoted}\n---\n\n"


def body_beside_reference(folder: str) -> str:
    """`folder` is where the text was written, which its `@` paths still start from."""
    paths = f" Paths in it that start with an at sign are relative to `{folder}/` in the repository." if folder else ""
    return f"Read all of [{REFERENCE}]({REFERENCE}), in this skill's folder, and follow it.{paths}\n"
