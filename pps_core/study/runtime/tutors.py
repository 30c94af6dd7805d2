"""One person's tutors: one for each task, condition and method that their blocks use."""

from collections.abc import Iterator, Sequence

from pps_core.study.blocks import Block
from pps_core.study.definition.study import Study
from pps_core.tutor import Tutor


class Tutors:
    """Each hears all that is asked and shown on its task, except in another condition."""

    def __init__(self, study: Study, person: str) -> None:
        self._study, self._person = study, person
        self._made: dict[tuple[str, ...], Tutor] = {}
        self.taught: dict[str, int] = {}  # by task, where a block has named a candidate

    def serve(self, arm: str, blocks: Sequence[Block]) -> None:
        self._arm, self._blocks = arm, [block for block in blocks if block.tutored]
        self._users = list({block.tutor_key: block for block in self._blocks}.values())

    def __iter__(self) -> Iterator[Tutor]:
        return iter(self._made.values())

    def of(self, block: Block) -> Tutor:
        if block.tutor_key not in self._made:
            taught = self.taught.get(block.task_name)
            tutor = self._study.tutor(self._arm, block, taught, self._person)
            self._made[block.tutor_key] = tutor
            for other in self._blocks:
                if other.tutor_key == block.tutor_key and other.focus:
                    tutor.focus(*other.focus)
        return self._made[block.tutor_key]

    def hearing(self, block: Block) -> list[Tutor]:
        return [
            self.of(user)
            for user in self._users
            if user.task_name == block.task_name
            and len({user.condition, block.condition} - {""}) < 2
        ]

    def teach(self, task: str, candidate: int) -> None:
        self.taught[task] = candidate
        for (name, *_), tutor in self._made.items():
            if name == task:
                tutor.teach(candidate)
