"""Globs for a kind of file that lies all over the tree: tests, CI jobs, or the files of one language."""

import posixpath
import re
from collections import Counter

from promptlint.advice.globs.path_index import MOST_FILES, PathIndex
from promptlint.tree import folders_down_to

MOST_TEST_GLOBS = 5
LONGEST_HEADING = 7  # words; a longer one is a sentence, which only mentions a language
RARE_LAYOUT = 0.03  # the share of the tests below which a way of naming them gets no glob
_END_TO_END = r"(?i)\b(?:e2e|end.to.end|playwright|cypress)\b"
_RUST_TEST = r"#\[(?:\w+::)?test\]"
_ABOUT_CI = (
    r"(?i)[\W\d]*(?:ci(?:\W{1,3}cd)?|continuous integration|github actions)"
    r"(?:\W+(?:pipelines?|workflows?|jobs|requirements|rules|conventions))?\W*"
)
_CI_FOLDERS = (".github/workflows", ".github/actions", ".circleci", ".buildkite", ".ci", "ci")
_CI_FILES = (".gitlab-ci.yml", "azure-pipelines.yml", "Jenkinsfile")
_ENDINGS = {
    "c#": "cs", "css": "css scss vue svelte", "dart": "dart", "golang": "go", "java": "java", "kotlin": "kt",
    "javascript": "js jsx mjs ts tsx", "markdown": "md", "php": "php", "protobuf": "proto", "python": "py",
    "ruby": "rb", "rust": "rs", "scss": "scss", "sql": "sql", "svelte": "svelte", "swift": "swift",
    "terraform": "tf", "typescript": "ts tsx", "vue": "vue", "js": "js jsx mjs ts tsx", "ts": "ts tsx",
    "bash": "sh", "shell": "sh", "ejs": "ejs", "erb": "erb", "blade": "blade.php", "twig": "twig", "elixir": "ex exs",
}  # fmt: skip
# Each with its language.
_TOOLS = {
    "go": "golang", "pep8": "python", "mypy": "python", "ruff": "python", "eslint": "javascript", "clippy": "rust",
    "rubocop": "ruby",
}  # fmt: skip
_FRAMEWORKS = {
    "django": "python", "fastapi": "python", "flask": "python", "rails": "ruby", "laravel": "php", "flutter": "dart",
    "swiftui": "swift",
}  # fmt: skip
_CONVENTIONS = (
    r"(?:and|best|code|coding|conventions?|development|guide(?:lines?)?|patterns?|practices?|rules?|specific"
    r"|standards?|style|templates?|pitfalls|gotchas)"
)


def is_test(path: str) -> bool:
    return bool(re.search(r"(?:^|[/._-])(?i:tests?|spec|e2e)(?:$|[/._-])|[a-z]Tests?\b", path))


def is_about_tests(heading: str) -> bool:
    return bool(re.search(r"(?i)\b(?:tests?|testing|e2e|playwright|cypress|vitest|jest|pytest)\b", heading))


def globs_for_tests(index: PathIndex, heading: str, text: str) -> tuple[str, ...]:
    """Rust tests are in the files that they test, if the text shows a module of them or no folder holds any."""
    tests = [path for path in index.files if is_test(path) and not path.endswith(".md")]
    if re.search(_END_TO_END, heading) and not re.search(r"(?i)\b(?:unit|integration)\b", heading):
        tests = [path for path in tests if re.search(_END_TO_END, path)] or tests
    counts = Counter(filter(None, map(_glob_for_test, tests)))
    common = [glob for glob, count in counts.most_common(MOST_TEST_GLOBS) if count >= RARE_LAYOUT * counts.total()]
    common = [glob for glob in common if f"**/{glob}" not in common]
    has_folder = any(re.search(r"(?:^|/)tests/.*\.rs$", path) for path in index.files)
    if "#[cfg(test)]" in text or (re.search(_RUST_TEST, text) and not has_folder):
        common.append("**/*.rs")
    return tuple(sorted(common)) if counts.total() <= MOST_FILES * len(index.files) else ()


def _glob_for_test(path: str) -> str:
    """`tests/**` for tests/a.py, `**/spec/**` for api/spec/a.rb, and `**/*_test.*` for api/a_test.go."""
    for folder in folders_down_to(posixpath.dirname(path)):
        name = posixpath.basename(folder)
        if is_test(name) and re.fullmatch(r"[\w.-]+", name):
            return f"{name}/**" if name == folder else f"**/{name}/**"
    if ending := re.search(r"[._](?:test|spec)\.(?=\w+$)", path):
        return f"**/*{ending[0]}*"
    if stem := re.match(r"tests?\.", posixpath.basename(path)):
        return f"**/{stem[0]}*"
    return "**/test_*" if posixpath.basename(path).startswith("test_") else ""


def globs_for_ci(heading: str, index: PathIndex) -> tuple[str, ...]:
    """For a heading about CI: the jobs' own files, whichever code the text says that they build."""
    if not re.fullmatch(_ABOUT_CI, heading):
        return ()
    folders = (f"{folder}/**" for folder in _CI_FOLDERS if index.is_folder(folder))
    return (*folders, *(name for name in _CI_FILES if name in index.ending_in(name)))


def globs_for_language(heading: str, index: PathIndex) -> tuple[str, ...]:
    """For a heading that names a language or a pattern such as `*.sql`, unless most files are of that kind."""
    words = re.findall(r"\*\.\w+|[\w#]+", heading)
    for word in words if len(words) <= LONGEST_HEADING else ():
        counts = _count_files(word, index)
        if 0 < sum(counts.values()) <= MOST_FILES * len(index.files):
            return tuple(f"**/*.{ending}" for ending, count in counts.items() if count)
    return ()


def find_sole_language(heading: str, index: PathIndex) -> str:
    """That of a heading such as "Python style", which holds for all such files, whichever ones its examples name."""
    own = {(_TOOLS | _FRAMEWORKS).get(word, word) for word in _list_own_words(heading)}
    return own.pop() if len(own) == 1 and any(_count_files(min(own), index).values()) else ""


def names_a_framework(heading: str) -> bool:
    return not _FRAMEWORKS.keys().isdisjoint(_list_own_words(heading))


def _list_own_words(heading: str) -> list[str]:
    words = re.findall(r"[^\W\d_][^\W_]*#?", re.sub(r"\([^()]*\)", "", heading.lower()))
    return [word for word in words if not re.fullmatch(_CONVENTIONS, word)]


def _count_files(word: str, index: PathIndex) -> dict[str, int]:
    endings = [word[2:]] if word.startswith("*.") else _ENDINGS.get(word.lower(), "").split()
    return {ending: sum(path.endswith(f".{ending}") for path in index.files) for ending in endings}
