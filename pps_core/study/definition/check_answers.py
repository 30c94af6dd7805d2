"""The right answers to a study's checks, so that bots pass them."""

import json
import random
from dataclasses import asdict
from typing import Any

from pps_core.study.definition.study import Study
from pps_core.study.steps.kind import Json

LAPSE = 0.1  # how often a bot guesses at a check all the same


class CheckAnswers:
    def __init__(self, study: Study) -> None:
        pairs = (pair for block in study.blocks for pair in block.check_answers())
        self._right = {_looks(asdict(step)): right for step, right in pairs}

    def corrected(self, step: Json, guess: Any, rng: random.Random) -> Any:
        """A bot's answer to a step as it came over HTTP."""
        right = self._right.get(_looks(step))
        if right is None or rng.random() < LAPSE:
            return guess
        if step["kind"] != "survey":
            return right
        return [right.get(f["name"], text) for f, text in zip(step["fields"], guess, strict=True)]


def _looks(step: Json) -> str:
    fields = sorted((field["name"], field["label"]) for field in step["fields"])
    return json.dumps([step["title"], step["frames"], step["choices"], fields], sort_keys=True)
