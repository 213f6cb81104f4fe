def activate_scene(scene_name: str, fade_seconds: float = 1.5) -> str:
    """Switch to a saved scene."""


def list_scenes() -> list[str]: ...
