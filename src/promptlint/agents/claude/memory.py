"""Claude Code's instruction files and rules, with their imports."""

import posixpath
import re
from dataclasses import replace
from functools import lru_cache

from promptlint.agents.claude.settings import DIALECT, get_denied
from promptlint.agents.claude.unread import note_unread_files
from promptlint.agents.shared.assembly import wrap_pieces
from promptlint.agents.shared.imports import Importer
from promptlint.agents.shared.loader import ALWAYS, Loader, Source, Trigger, absolute, relative
from promptlint.agents.shared.scoping import check_unscoped, note_unscoped
from promptlint.agents.shared.settings import Settings, get_strings
from promptlint.model import Piece
from promptlint.model.issues import ImportLimits, IssueKind, OverLimit, Refusal, Scoping, UnscopedImports
from promptlint.text.frontmatter import Frontmatter, find_frontmatter, read_frontmatter
from promptlint.text.globs import Globs
from promptlint.text.imports import Mention, find_in_markdown
from promptlint.text.wildcards import matches_whole
from promptlint.tree import inside, join

MAX_BYTES = 4 * 2**20
_OPENING = (
    "<system-reminder>\nCodebase and user instructions are shown below. Be sure to adhere to these instructions. "
    "IMPORTANT: These instructions OVERRIDE any default behavior and you MUST follow them exactly as written."
)
_SHARED = "project instructions, checked into the codebase"
_PRIVATE = "user's private project instructions, not checked in"
_EXTENSION_WORDS = """md txt text rst adoc asciidoc org tex latex json yaml yml toml xml csv ini cfg conf config env
properties lock log diff patch html htm css scss sass less js jsx mjs cjs ts tsx mts cts vue svelte astro ejs hbs pug
jade py pyi pyw rb erb rake go rs java kt kts scala sbt gradle c h cpp hpp cc cxx hxx cs swift sh bash zsh fish ps1 bat
cmd sql graphql gql proto php lua r dart ex exs erl hrl clj cljs cljc edn hs lhs elm ml mli pl pm f f90 f95 for cmake
make makefile"""
_EXTENSIONS = frozenset(_EXTENSION_WORDS.split())
_RULES = ".claude/rules"
_FALLBACKS = ("AGENTS.md", ".claude/AGENTS.md")  # for a repository with no CLAUDE.md


def load(loader: Loader, settings: list[Settings]) -> None:
    memory = _Memory(loader, settings)
    has_claude_md = False
    for folder in loader.folders:
        has_claude_md |= memory.load_folder(folder, ALWAYS)
    if not has_claude_md:
        for folder in loader.folders:
            memory.load_files(folder, _FALLBACKS, ALWAYS)
    names = r"CLAUDE(?:\.local)?\.md" if has_claude_md else r"(?:CLAUDE(?:\.local)?|AGENTS)\.md"
    for folder, trigger in loader.find_nested_folders(names, r"\.claude/(?:CLAUDE\.md|rules(?:/[^\0]*)?)"):
        if not folder.endswith(".claude") and not memory.load_folder(folder, trigger) and not has_claude_md:
            memory.load_files(folder, _FALLBACKS, trigger)
    note_unread_files(loader, memory.pieces, has_claude_md=has_claude_md)
    pieces = sorted(memory.pieces, key=lambda piece: piece.load != "always")
    loader.pieces += wrap_pieces(pieces, _OPENING, "\n</system-reminder>\n")


def read_paths_trigger(loader: Loader, front: Frontmatter, folder: str, inherited: Trigger) -> Trigger:
    """When a rule or skill in a folder's .claude loads."""
    patterns = front.items("paths")
    if all(pattern.removesuffix("/**") in ("**", "") for pattern in patterns):
        return inherited
    return loader.make_pattern_trigger(patterns, folder, _matches_any_case)


def _matches_any_case(patterns: list[str], path: str) -> bool:
    return _compile_globs(tuple(map(str.lower, patterns))).matches(path.lower())


@lru_cache
def _compile_globs(patterns: tuple[str, ...]) -> Globs:
    plain = (re.sub(r"\{([^{},]*)\}", r"\1", pattern) for pattern in patterns)  # unlike a shell, it expands {ts} too
    return Globs(pattern.removesuffix("/**") for pattern in plain if not pattern.startswith("./"))


class _Memory(Importer):
    """Loads the files that Claude Code calls its memory: CLAUDE.md, CLAUDE.local.md and the rules."""

    hops = 4
    repeats = "never"
    placement = "below"
    leaves_root = True

    def __init__(self, loader: Loader, settings: list[Settings]) -> None:
        super().__init__(loader)
        self.pieces: list[Piece] = []
        excludes = get_strings(settings, "claudeMdExcludes")
        self._excludes = [pattern.replace(self.tree.root, absolute(""), 1) for pattern in excludes]
        self._denied = [pattern.removeprefix("./") for pattern in get_denied(settings, "Read")]
        self._label = _SHARED
        self._rules_of: str | None = None  # the folder whose rules are being loaded

    def load_folder(self, folder: str, trigger: Trigger) -> bool:
        """Load what a folder has for Claude Code, and say whether that included a CLAUDE.md."""
        loaded = self.load_files(folder, ("CLAUDE.md", ".claude/CLAUDE.md"), trigger)
        self._rules_of = folder
        for path in self.loader.files_in(join(folder, _RULES), ".md"):
            self._load_rule(path, folder, trigger)
        self._rules_of, self._label = None, _PRIVATE
        loaded |= self.load_files(folder, ("CLAUDE.local.md",), trigger)
        self._label = _SHARED
        return loaded

    def load_files(self, folder: str, names: tuple[str, ...], trigger: Trigger) -> bool:
        before = len(self.pieces)
        for path in self.loader.find_existing(folder, names):
            if source := self._open(path):
                self._add(self.expand(source.piece("instructions", source.text, trigger), source, trigger))
        return len(self.pieces) > before

    def _load_rule(self, path: str, folder: str, inherited: Trigger) -> None:
        real = self.tree.real(path) or path
        if not inside(real, join(folder, _RULES)) and not inside(real, self.loader.start):
            return  # a link that leaves the start folder needs the user's approval
        if not (source := self._open(path)):
            self._check_imported_rule(path, folder)
            return
        front = read_frontmatter(source.text, DIALECT)
        trigger = read_paths_trigger(self.loader, front, folder, inherited)
        rule, *imports = self.expand(source.piece("rule", source.text, trigger, name=real), source, inherited)
        self._add([rule, *imports])
        if trigger == ALWAYS:
            check_unscoped(self.loader, source, front, Scoping("paths", folder, _matches_any_case, DIALECT))
        elif eager := [piece for piece in imports if piece.load == "always" and _RULES not in piece.path]:
            self._note_eager_imports(source, eager)

    def _note_eager_imports(self, rule: Source, imports: list[Piece]) -> None:
        name = posixpath.basename(imports[0].name)
        line = next((mention.line for mention in self.mentions(rule) if name in mention.target), 1)
        details = UnscopedImports(tuple(piece.path for piece in imports), "".join(piece.body for piece in imports))
        self.loader.note(IssueKind.UNSCOPED_RULE, rule.real, line, details, subject="import")

    def _check_imported_rule(self, path: str, folder: str) -> None:
        real = self.tree.real(path)
        routes = (piece.via for piece in self.pieces if piece.path == real and piece.load == "always")
        if importers := next(routes, ()):
            source = self.loader.read(path)
            front = read_frontmatter(source.text, DIALECT)
            if read_paths_trigger(self.loader, front, folder, ALWAYS) != ALWAYS:
                reason, remedy = f"{importers[-1]} imports it", f"in {importers[-1]}, name it without the @"
                note_unscoped(self.loader, source, front.line_of("paths"), reason, remedy)

    def _open(self, path: str) -> Source | None:
        return self.loader.read(path) if self.tree.real(path) not in self.seen and self.may_load(path) else None

    def _add(self, pieces: list[Piece]) -> None:
        for piece in pieces:
            if not piece.body.strip():
                continue
            if piece.load == "always":
                prefix, suffix = f"\n\nContents of {absolute(piece.name)} ({self._label}):\n\n", ""
            else:
                prefix, suffix = f"<system-reminder>\nContents of {absolute(piece.name)}:\n\n", "\n</system-reminder>\n"
            self.pieces.append(replace(piece, prefix=prefix, suffix=suffix))

    def may_load(self, path: str) -> bool:
        real = self.tree.real(path) or path
        if any(map(self._is_excluded, {path, real})):
            return False
        if self.tree.is_file(path) and (size := self.tree.size(path)) > MAX_BYTES:
            self.loader.note(IssueKind.TRUNCATED_INSTRUCTIONS, real, 1, OverLimit(size, MAX_BYTES))
            return False
        return True

    def _is_excluded(self, path: str) -> bool:
        if self._excludes and matches_whole(self._excludes, absolute(path)):
            return True
        if not self._denied:
            return False
        return _compile_globs(tuple(self._denied)).matches(
            path if path.startswith("~/") else relative(path, self.loader.start)
        )

    def mentions(self, source: Source) -> list[Mention]:
        return find_in_markdown(source.text, _start_of_body(source.text)).mentions

    def target(self, mention: Mention) -> str:
        target = mention.target.partition("#")[0].replace("\\ ", " ")
        bare = target.rstrip(".,:;!?)]}")
        return bare if bare.lower().endswith(".md") else target

    def refusal(self, target: str, path: str) -> Refusal | None:
        extension = posixpath.splitext(path)[1]
        if extension and extension[1:].lower() not in _EXTENSIONS:
            remedy = "rename it, or link to it under a name that ends in .md"
            return Refusal(f"Claude Code imports no {extension} files", remedy)
        if not re.match(r"[A-Za-z0-9._-]|~/|/.", target):
            return Refusal(f"a path cannot start with {target[:1]}", f"write @./{target}", f"./{target}")
        if (real := self.tree.real(path)) and not inside(real, self.loader.start):
            remedy = "start at the root, or have each user approve external imports"
            return Refusal(f"it is outside {self.loader.start}/, where Claude Code starts", remedy)
        return None

    def limits(self) -> ImportLimits:
        return super().limits()._replace(extensions=_EXTENSIONS, folder=self.loader.start)

    def trigger_of(self, source: Source, inherited: Trigger) -> Trigger:
        if self._rules_of is None:
            return inherited
        return read_paths_trigger(self.loader, read_frontmatter(source.text, DIALECT), self._rules_of, inherited)

    def excerpt(self, piece: Piece, source: Source) -> tuple[Piece, int]:
        """Remove the frontmatter and the block comments, and trim what loads at start."""
        body, lines = _remove_comments(source.text)
        if piece.load == "always":
            lines = lines[body.count("\n", 0, len(body) - len(body.lstrip())) :]
            body = body.strip()
        return replace(piece, body=body, lines=lines[: body.removesuffix("\n").count("\n") + 1]), 0


def _remove_comments(text: str) -> tuple[str, list[int]]:
    """The text below the frontmatter less its block comments, and the file's line for each line that is left."""
    at = _start_of_body(text)
    comments = find_in_markdown(text, at).comments
    line = text.count("\n", 0, at) + 1
    parts, lines, starts_line = [], [line], True
    for start, end in [*comments, (len(text), len(text))]:
        kept = text[at:start]
        parts.append(kept)
        lines += range(line + 1, line + 1 + kept.count("\n"))
        line += text.count("\n", at, end)
        if kept:
            starts_line = kept.endswith("\n")
        if starts_line:  # what follows the comment opens the line
            lines[-1] = line
        at = end
    return "".join(parts).replace("\r\n", "\n") if comments else parts[0], lines


def _start_of_body(text: str) -> int:
    return find_frontmatter(text, DIALECT).end or (1 if text.startswith("\ufeff") else 0)
