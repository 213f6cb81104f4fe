import pytest

from promptlint.advice import classify
from promptlint.advice.scoring import Score


@pytest.fixture
def score_all(monkeypatch):
    """Gives every section one score, so that a test of what follows from it outlasts a new fit."""

    def score(probability, kind="task"):
        monkeypatch.setattr(classify, "score_units", lambda units, _: dict.fromkeys(units, Score(probability, kind)))

    classify.advise.cache_clear()
    yield score
    classify.advise.cache_clear()
