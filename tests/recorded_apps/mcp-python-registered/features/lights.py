from typing import Annotated

from pydantic import Field


def register(app):
    @app.tool()
    def set_brightness(room: str, percent: Annotated[int, Field(ge=0, le=100, description="0 is off")]) -> str:
        """Dim or brighten a room."""

    @app.tool()
    def set_colour(room: str, rgb: tuple[int, int, int]) -> str:
        """Change the colour of a room's lights."""
