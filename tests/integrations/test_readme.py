"""The README's commands run, its sample output is real, and the docs' links lead somewhere."""

import re
import shlex
import shutil

import pytest

from helpers import PROJECT

README = (PROJECT / "README.md").read_text(encoding="utf-8")
PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md")), *sorted(PROJECT.glob("rules/*.md"))]


@pytest.fixture
def shop(repo):
    shutil.copytree(PROJECT / "examples/shop", repo.path, symlinks=True, dirs_exist_ok=True)
    repo.commit()
    return repo


def test_the_sample_output_is_real(shop):
    session = re.search(r"(?s)```console\n(.*?)```", README)[1]
    _, check, extract = session.split("$ promptlint ")
    for command, output in (check.split("\n", 1), extract.split("\n", 1)):
        result = shop.run(*command.split())
        assert (result.exit_code, result.stdout) == (0, output)


@pytest.mark.parametrize("line", re.findall(r"(?m)^ *promptlint (.*)", README))
def test_each_command_runs(shop, line):
    (shop.path / "promptlint.toml").unlink()
    result = shop.run(*shlex.split(line, comments=True))
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout


def test_each_make_target_exists():
    named = set(re.findall(r"(?m)(?:^|`)make (\w+)", README + (PROJECT / "docs/architecture.md").read_text()))
    assert {"run", "test"} <= named <= set(re.findall(r"(?m)^(\w+):", (PROJECT / "Makefile").read_text()))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?ms)^(`{3,}).*?^\1$|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists()
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8")) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_every_page_is_listed():
    assert all(f"(docs/{page.name})" in README for page in PROJECT.glob("docs/*.md"))


def test_the_rule_command_lists_every_rule_that_has_a_page(folder):
    listed = {line.split()[0] for line in folder.run("rule").stdout.splitlines()}
    assert listed == {page.stem.replace("_", "-") for page in PROJECT.glob("rules/*.md")}
