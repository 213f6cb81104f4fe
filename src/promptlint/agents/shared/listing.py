"""What the agents' listings of skills have in common."""

from dataclasses import replace

from promptlint.agents.shared.loader import Loader, absolute, name_list
from promptlint.agents.shared.skills import Skill
from promptlint.model import Piece

_NAMES_SHOWN = 20
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;"})


def xml_entry(name: str, description: str, location: str, indent: str = "") -> str:
    fields = {"name": name, "description": description, "location": location}
    lines = ["<skill>", *(f"  <{tag}>{text}</{tag}>" for tag, text in fields.items()), "</skill>"]
    return "".join(f"{indent}{line}\n" for line in lines)


def located_listing(skill: Skill) -> Piece:
    """An entry in XML that gives the skill's absolute path."""
    return skill.listing(xml_entry(skill.name, skill.description, absolute(skill.source.path), "  "))


def overflow(loader: Loader, skills: list[Skill], budget: str, effect: str, remedy: str) -> None:
    """Note the skills that suffer from a listing's budget."""
    if skills:
        first, count = skills[0], f"{len(skills)} skills" if len(skills) > 1 else "1 skill"
        loader.trap(
            "skill-listing-overflow",
            first.source.real,
            first.front.line_of("description"),
            f"the skill listing is over {loader.agent.title}'s budget of {budget}, so {effect} {count}: "
            + name_list([skill.name for skill in skills], _NAMES_SHOWN),
            remedy,
            subject=loader.agent.title,
            text="\n".join(skill.description for skill in skills),
        )


def descriptions_lost(loader: Loader, skills: list[Skill], characters: int) -> None:
    """Note the skills that a listing's budget leaves with only their names."""
    remedy = "shorten descriptions, or set disable-model-invocation: true on those that only people start"
    overflow(loader, skills, f"{characters:,} characters", "the model sees no description for", remedy)


def subtract_displaced_tokens(pieces: list[Piece], tokens: int) -> list[Piece]:
    """Credit a listing with the tokens of the built-in entries that it pushes out, since a total is what is added.

    Each entry takes a share, and none more than it costs: a token for every five characters is a low figure.
    """
    floors = [len(piece.body) // 5 if piece.load == "always" else 0 for piece in pieces]
    left = sum(floors)
    tokens = min(tokens, left)
    credited = []
    for piece, floor in zip(pieces, floors, strict=True):
        share = tokens * floor // left if floor else 0
        credited.append(replace(piece, hidden_tokens=-share) if share else piece)
        tokens, left = tokens - share, left - floor
    return credited


def xml_escape(text: str) -> str:
    return text.translate(_ENTITIES)


def names_piece(skills: list[Skill], form: str) -> list[Piece]:
    """The names once more, as the schema of the tool that starts them has them."""
    if not skills:
        return []
    names = "".join(form.format(skill.name) for skill in skills)
    return [replace(skills[0].listing(names), name=f"{skills[0].kind} names")]
