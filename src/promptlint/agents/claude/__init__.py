"""Claude Code. It has more to it than the other agents, so its parts are in the modules named _claude_*."""

from promptlint.agents.shared.loader import Agent, Loader

AGENT = Agent(
    title="Claude Code",
    version="2.1.358",
    model="claude-opus-5-6",
    fixed_tokens=15_188,
    own_files=("CLAUDE.md",),
    own_paths=("CLAUDE.local.md", ".claude", ".mcp.json"),
    built_in_skills={
        "dataviz": (1447, 496),
        "update-config": (707, 239),
        "keybindings-help": (248, 98),
        "code-review": (1075, 353),
        "simplify": (188, 66),
        "fewer-permission-prompts": (191, 68),
        "loop": (344, 131),
        "claude-api": (1186, 490),
        "workflow-authoring": (252, 77),
        "run": (368, 112),
        "plugin-authoring": (275, 96),
        "init": (67, 25),
        "security-review": (90, 22),
    },
)


def load(loader: Loader) -> None:
    from promptlint.agents.claude import memory as _claude_memory
    from promptlint.agents.claude import settings as _claude_settings
    from promptlint.agents.claude import skills as _claude_skills
    from promptlint.agents.claude import tools as _claude_tools

    settings = _claude_settings.read(loader)
    _claude_memory.load(loader, settings)
    _claude_settings.load_output_style(loader, settings)
    _claude_tools.load_subagents(loader, settings)
    _claude_skills.load(loader, settings)
    _claude_tools.load_servers(loader, settings)
