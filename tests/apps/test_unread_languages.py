"""Apps in languages that we do not read get one note, and their prompt files are found."""

import pytest

CARGO = '[dependencies]\nserde = "1"\nrmcp = { version = "0.8" }\n'


def notes(repo):
    return [note for note in repo.report()["notes"] if "promptlint snapshot" in note]


@pytest.mark.parametrize(
    ("path", "manifest", "is_app"),
    [
        ("pom.xml", "<dependency><artifactId>spring-ai-starter-model-openai</artifactId></dependency>", True),
        ("app/build.gradle.kts", 'dependencies { implementation("dev.langchain4j:langchain4j:1.0") }', True),
        ("Tools/Tools.csproj", '<PackageReference Include="ModelContextProtocol" Version="0.3" />', False),
        ("Cargo.toml", CARGO, False),
        ("Gemfile", "gem 'ruby_llm'\n", True),
        ("composer.json", '{"require": {"openai-php/client": "^0.10"}}', True),
        ("mix.exs", '[{:langchain, "~> 0.4"}]', True),
    ],
)
def test_a_dependency_on_an_llm_or_mcp_library_gets_a_note(repo, path, manifest, is_app):
    (note,) = notes(repo.write({path: manifest}))
    assert note.startswith(f"{path} depends on ")
    assert ("snapshot --app" in note) == is_app


def test_there_is_one_note_however_many_manifests_have_one(repo):
    (note,) = notes(repo.write({"b/c/Cargo.toml": CARGO, "b/Cargo.toml": CARGO}))
    assert note.startswith("b/Cargo.toml ")


def test_other_dependencies_get_no_note(repo):
    manifest = '[package]\nname = "openai-like"\n[dependencies]\nmemcpy = "1"\nmcp23017 = "1"\n# rmcp = "1"\n'
    assert not notes(repo.write({"Cargo.toml": manifest, "tests/app/Cargo.toml": CARGO}))


@pytest.mark.parametrize(("name", "count"), [("./", 0), ("server/", 0), ("other/", 1), ("tracker", 1)])
def test_a_snapshot_of_its_folder_ends_the_note(repo, name, count):
    snapshot = '{"tools": [{"name": "find", "description": "Find it.", "inputSchema": {"type": "object"}}]}'
    config = f'snapshots = {{ "{name}" = "saved.json" }}\n'
    repo.write({"server/Cargo.toml": CARGO, "other/a.txt": "", "saved.json": snapshot, "promptlint.toml": config})
    assert len(notes(repo)) == count


@pytest.mark.parametrize("path", ["src/main/resources/prompts/system.st", "internal/agent/templates/coder.md.tpl"])
def test_prompt_files_are_found(repo, path):
    repo.write({path: "You are Quill, an AI assistant for a lending library.\n"})
    assert [context["name"] for context in repo.report()["contexts"]] == [path]
