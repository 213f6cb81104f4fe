"""The bounds on resolving. docs/apps.md states them."""

MAX_SOURCE_BYTES = 2 * 2**20  # a parser can take hundreds of times a file's size in memory
MAX_DEPTH = 60  # names, calls and imports followed in a row; what lies deeper is unknown
MAX_CALLS = 5  # functions followed inside one another
MAX_NESTING = 100  # of syntax, YAML and JSON
MAX_STEPS = 250_000  # for one file, with all that it imports
MAX_FILES_READ = 500  # for one file
MAX_TEXT_CHARACTERS = 8 * 2**20
MAX_ALTERNATIVES = 50  # of one prompt
MAX_PROMPTS_IN_DATA = 200  # a data file with more is a data set

TOO_DEEP = f"nests more than {MAX_NESTING} levels deep"


class Skip(Exception):
    """A file cannot be read in full. The message follows its path: "is not valid YAML"."""


class Steps:
    """Counts work, so that no file can make it endless."""

    def __init__(self) -> None:
        self._left = MAX_STEPS

    def take(self, steps: int = 1) -> None:
        self._left -= steps
        if self._left < 0:
            raise Skip(f"takes more than {MAX_STEPS:,} steps to resolve")
