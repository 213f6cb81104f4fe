from dataclasses import dataclass
@dataclass
class Settings:
    model: str = "gpt-4.1"
settings = Settings()
