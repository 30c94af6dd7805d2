"""Put the robot's objectives in order. Its block knows the right order, and scores it."""

import random
from collections.abc import Iterator
from typing import Any

from pps_core.files.cells import Row
from pps_core.language import say
from pps_core.study.messages import MAX_RANKED, Step, Value
from pps_core.study.records import Turn
from pps_core.study.steps.kind import Json, Kind, require, texts


class RankingStep(Kind):
    name, table = "ranking", "rankings"

    def check(self, step: Step, value: Value) -> None:
        ranked = texts(value)
        require(len(ranked) <= MAX_RANKED, f"rank at most {MAX_RANKED} objectives")
        require(all(map(str.strip, ranked)), "an objective is empty; delete it")
        require(len(set(ranked)) == len(ranked), say("an objective is there twice; delete one"))

    def guess(self, step: Json, rng: random.Random) -> Any:
        labels = [choice["label"] for choice in step["choices"]]
        return rng.sample(labels, len(labels))

    def typed(self, step: Step, value: Value) -> list[int]:
        suggested = {choice.label for choice in step.choices}
        return [index for index, text in enumerate(texts(value)) if text not in suggested]

    def rows(self, turn: Turn) -> Iterator[Row]:
        if turn.reply and isinstance(ranked := turn.reply.value, tuple):
            suggested = [choice.label for choice in turn.step.choices]
            deleted = [(None, text) for text in suggested if text not in ranked]
            for rank, text in [*enumerate(ranked, start=1), *deleted]:
                place = suggested.index(text) + 1 if text in suggested else None
                origin = "suggested" if place else "own"
                yield {"rank": rank, "objective": text, "origin": origin, "suggestion": place}
