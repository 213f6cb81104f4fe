from pydantic_ai import Agent, FunctionToolset, Tool
from pydantic_ai.models.openai import OpenAIChatModel

files = FunctionToolset()


@files.tool_plain
def read_file(path: str, max_lines: int | None = None) -> str:
    """Read a text file.

    Parameters
    ----------
    path : str
        Relative to the project.
    max_lines : int, optional
        Stop after this many.
    """


def run_tests(pattern: str = "*") -> str:
    """Run the tests whose names match."""


def lint(paths: list[str]) -> str: ...


agent = Agent(
    OpenAIChatModel("gpt-4.1"),
    system_prompt=("You review pull requests.", "Run the tests before you approve one."),
    tools=[run_tests, Tool(lint, name="run_linter", description="Run the linter on some files.")],
    toolsets=[files],
)
agent.run_sync("Review it.")
