"""The prompts, tools and apps that the config names."""

from collections.abc import Iterator, Sequence

from promptlint.apps.found import Claim, Group, Part
from promptlint.apps.reading import Reader, claimed_parts
from promptlint.errors import PromptlintError
from promptlint.scan import Scope
from promptlint.text.globs import Globs
from promptlint.tree import inside, join


class Configured:
    def __init__(self, scope: Scope, reader: Reader) -> None:
        self._scope = scope
        self._reader = reader

    def apps(self) -> Iterator[Group]:
        """One for each `[[contexts]]` entry that has a file below the start folder."""
        for app in self._scope.config.contexts:
            parts = [*self._parts(app.system, "prompts"), *self._parts(app.tools, "tools")]
            if not self._scope.start or any(inside(part.path, self._scope.start) for part in parts):
                group = Group("request", app.name, "", app.name, parts, app.model, app.max_output_tokens)
                files = self._matches((*app.system, *app.tools))
                yield group._replace(incomplete=any(path in self._reader.skipped for path in files))

    def claims(self) -> dict[str, Claim]:
        """The files of `prompts` and `tools`."""
        config, start = self._scope.config, self._scope.start
        claims: dict[str, Claim] = dict.fromkeys(self._matches(config.prompts), "prompts")
        claims |= dict.fromkeys(self._matches(config.tools), "tools")
        return {
            path: claim for path, claim in claims.items() if inside(path, start) and not config.exclude.matches(path)
        }

    def _parts(self, patterns: Sequence[Globs], claim: Claim) -> Iterator[Part]:
        for path in self._matches(patterns):
            yield from claimed_parts(self._reader.groups(path, claim), claim)

    def _matches(self, patterns: Sequence[Globs]) -> Iterator[str]:
        tree, config = self._scope.tree, self._scope.config
        for globs in patterns:
            (pattern,) = globs.patterns
            literal = join(config.folder, pattern.lstrip("/"))  # finds a generated file that git ignores, too
            paths = [literal] if tree.is_file(literal) else sorted(filter(globs.matches, tree.files))
            found = list(dict.fromkeys(tree.real(path) or path for path in paths if tree.is_file(path)))
            if not found and not self._scope.is_base:
                raise PromptlintError(f"{config.path}: {pattern!r} matches no file")
            yield from found
