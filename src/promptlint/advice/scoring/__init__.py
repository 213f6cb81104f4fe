"""A linear model of whether a unit can load on demand, and as what. tools/fit_advice.py fits it."""

import json
import os
from functools import cache
from math import exp, log
from typing import NamedTuple

from promptlint.advice.scoring.features import Features, describe
from promptlint.advice.scoring.units import Unit
from promptlint.model import MoveKind

MODEL_FILE = os.path.join(os.path.dirname(__file__), "data", "model.json")
KINDS: tuple[MoveKind, ...] = ("task", "files", "derivable")
SCALE = 1000  # the weights are stored as whole numbers
SUREST = 4.0  # log odds; no unit sways those around it by more


class AdviceModel(NamedTuple):
    weights: dict[str, list[int]]  # what a feature adds to the log odds of each kind against staying
    bias: list[int]
    blend: list[float]  # a weight for each value of `surroundings`


class Score(NamedTuple):
    probability: float  # that most requests do not need it
    kind: MoveKind  # the likeliest, if it moves


@cache
def load_model() -> AdviceModel:
    with open(MODEL_FILE, encoding="utf-8") as file:
        return AdviceModel(**json.load(file))


def score_units(units: list[Unit], model: AdviceModel) -> dict[Unit, Score]:
    """Score each by itself, then blend in the scores around it."""
    alone = {unit: weigh(describe(unit), model) for unit in units}
    around = surroundings({unit: odds for unit, (odds, _) in alone.items()})
    scores = {}
    for unit, (_, kind) in alone.items():
        odds = sum(weight * value for weight, value in zip(model.blend, around[unit], strict=True))
        scores[unit] = Score(round(1 / (1 + exp(-odds)), 3), kind)
    return scores


def weigh(features: Features, model: AdviceModel) -> tuple[float, MoveKind]:
    """The log odds that it can move, and its likeliest kind."""
    task, files, derivable = map(float, model.bias)
    for name, value in features.items():
        if weights := model.weights.get(name):
            task += value * weights[0]
            files += value * weights[1]
            derivable += value * weights[2]
    totals = [task, files, derivable]
    best = max(totals)
    odds = best / SCALE + log(sum(exp((total - best) / SCALE) for total in totals))
    return max(-SUREST, min(odds, SUREST)), KINDS[totals.index(best)]


def surroundings(odds: dict[Unit, float]) -> dict[Unit, list[float]]:
    """For each unit: 1, and the log odds of itself, its parent, its neighbours and its children.

    Its own stand in for those that it lacks.
    """
    beside = {}
    for parent in odds:
        for at, unit in enumerate(parent.children):
            others = [odds[other] for other in parent.children[max(at - 1, 0) : at + 2] if other is not unit]
            beside[unit] = sum(others) / len(others) if others else odds[unit]
    found = {}
    for unit, own in odds.items():
        above = odds[unit.parent] if unit.parent and not unit.parent.is_everything else own
        size = sum(child.signals.size for child in unit.children)
        below = sum(odds[child] * child.signals.size for child in unit.children) / size if size else own
        found[unit] = [1, own, above, beside.get(unit, own), below]
    return found
