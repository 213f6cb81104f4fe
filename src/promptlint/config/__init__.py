"""The settings of a repository."""

from promptlint.config.load import load_config
from promptlint.config.settings import DEFAULT_BUDGET, AppConfig, Config

__all__ = ["DEFAULT_BUDGET", "AppConfig", "Config", "load_config"]
