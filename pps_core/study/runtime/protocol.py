"""One person's way through a study. It does no I/O: turns and replies go in, steps come out."""

from collections import Counter
from dataclasses import replace

from pps_core.language import say
from pps_core.study.blocks import Block, Position
from pps_core.study.blocks.teaching import Lesson
from pps_core.study.definition.study import Study
from pps_core.study.messages import Step
from pps_core.study.records import Assessment, Basis, Reply, Turn
from pps_core.study.runtime.tutors import Tutors
from pps_core.study.runtime.verdict import REFERRED, verdict
from pps_core.study.steps.kinds import KINDS
from pps_core.tutor.events import UNSURE

FEEDBACK = {
    "right": say("That was right."),
    "wrong": say("That was not right."),
    "unsure": say("It is better to say so than to guess."),
    "": "",
}
CLEARED = "cleared"  # the section of the page from which someone who was referred goes on


class Protocol:
    """`present`, `grade` and `absorb` take turns. To resume, `absorb` the recorded turns alone.

    Args:
        arm: Needed, with the `order`, from the first step after consent.
        first: The number of its first step.
        person: Their place in the order of joining, from which all their shuffles follow.
    """

    def __init__(
        self, study: Study, arm: str = "", first: int = 1, order: int = 0, person: int = 0
    ) -> None:
        self.study = study
        self._seed = f"{study.seed}/{person}"
        self._tutors = Tutors(study, f"{self._seed}/{first}")
        self._told: dict[str, list[str]] = {}  # the items that were corrected, latest first
        self._missed = Counter[str]()  # by check
        self._unrated: Turn | None = None  # a question whose confidence rating comes next
        self._number = first
        self._progress = 0.0  # of the last step, below which it never falls within a try
        self._result = ""  # of the last answer
        self._retrying = False
        self._place, self._at = 0, Position(seed=f"{self._seed}/0")
        self.assign(arm, order)

    def assign(self, arm: str, order: int) -> None:
        self.arm = arm
        self._course = self.study.design.course(arm, order, self._seed)
        self._blocks = [self.study.blocks[index] for index in self._course]
        self._tutors.serve(arm, self._blocks)

    @property
    def awaits_consent(self) -> bool:
        """Whether a consent form comes before anything that needs an arm."""
        common = self._blocks[self._place : self.study.design.common()]
        return next((b.needs_consent for b in common if b.needs_consent or b.tutored), False)

    def present(self, time: float) -> Turn:
        """Choose the next step."""
        if self._failed(screens=True):
            return self._end(time)
        if self._unrated:
            return self._rating(time, self._unrated)
        while self._place < len(self._blocks):
            block = self._blocks[self._place]
            name = block.task_name
            tutor = self._tutors.of(block) if block.tutored else None
            if self._is_due(block) and (screen := block.present(self._at, tutor)):
                step, basis = screen
                done: float = sum(b.length for b in self._blocks[: self._place])
                done += block.share(self._at, tutor) * block.length
                progress = round(done / sum(b.length for b in self._blocks), 3)
                step = self._numbered(replace(step, progress=max(progress, self._progress)))
                basis = replace(
                    basis,
                    block=self._course[self._place],
                    task=name,
                    condition=block.condition,
                    method=tutor.method if tutor else "",
                )
                if name:
                    task = self.study.tasks[name]
                    taught = self._tutors.taught.get(name, task.robot)
                    basis = replace(basis, taught=task.names[taught])
                    step = replace(step, task=name if step.frames and task.layout else "")
                return Turn(time, step, basis)
            self._enter(self._place + 1)
        return self._end(time)

    def grade(self, turn: Turn, reply: Reply) -> Reply:
        """Check and score an answer, which changes nothing."""
        if turn.basis.rates:
            KINDS[turn.step.kind].check(turn.step, reply.value)
            return reply
        return self.study.blocks[turn.basis.block].grade(turn, reply)

    def absorb(self, turn: Turn, reply: Reply) -> None:
        """Take the graded answer to a step. A rating uses none of a lesson's steps or minutes."""
        self._number, self._progress = turn.step.number + 1, turn.step.progress
        self._unrated = None
        if turn.basis.rates:
            return
        self._result = ""
        if turn.step.again:
            self._try_again(turn.basis.section == CLEARED)
            return
        if (place := self._course.index(turn.basis.block)) != self._place:
            self._enter(place)
        block, name = self._blocks[place], turn.basis.task
        if block.teaches is not None:
            self._tutors.teach(name, block.teaches)
        for tutor in self._tutors.hearing(block) if block.tutored else ():
            block.absorb(self._at, tutor, turn, reply)
        if block.tutored and self.study.training:
            if reply.value == UNSURE:
                self._result = UNSURE
            elif reply.score is not None:
                self._result = "right" if reply.score else "wrong"
            self._told[name] = [*turn.basis.corrects, *self._told.get(name, ())]
        self._missed.update(key.check for key in turn.basis.keys if key.name in reply.missed)
        if block.rating and reply.score is not None:
            self._unrated = turn
        spent = turn.seconds_spent(reply)
        self._at = replace(self._at, index=self._at.index + 1, seconds=self._at.seconds + spent)
        if self._at.index == block.length:
            self._enter(place + 1)

    def assess(self, turn: Turn) -> Assessment | None:
        """The tutor's view after `turn`, if it took part."""
        if turn.step.again or turn.basis.rates:
            return None
        block = self.study.blocks[turn.basis.block]
        return Assessment.of(self._tutors.of(block)) if block.tutored else None

    def ready(self) -> bool | None:
        """Whether every lesson is mastered; None if one gives no verdict."""
        tutors = [self._tutors.of(lesson) for lesson in self.study.lessons]
        return all(t.mastered for t in tutors) if all(t.certifies for t in tutors) else None

    def _numbered(self, step: Step) -> Step:
        """Feedback waits for the rating, which it would spoil."""
        result = "" if self._unrated else self._result
        step = replace(step, number=self._number, feedback=FEEDBACK[result], result=result)
        return self.study.translated(step)

    def _rating(self, time: float, rated: Turn) -> Turn:
        of, page = rated.basis, self.study.blocks[rated.basis.block].rating
        assert page
        basis = Basis(of.block, "confidence", of.task, condition=of.condition)
        step = self._numbered(replace(page, progress=self._progress))
        return Turn(time, step, replace(basis, rates=rated.step.number))

    def _failed(self, screens: bool) -> str:
        """The first check of that kind that the person has failed."""
        rules = self.study.checks.items()
        return next((n for n, c in rules if c.screens == screens and self._missed[n] > c.allow), "")

    def _end(self, time: float) -> Turn:
        page, basis = self.study.done, Basis(len(self.study.blocks), "done")
        if name := self._failed(screens=True) or self._failed(screens=False):
            check = self.study.checks[name]
            page, basis = check.page, replace(basis, section=check.status, reason=name)
        elif self.study.training:
            lessons = [(lesson, self._tutors.of(lesson)) for lesson in self.study.lessons]
            page = verdict(self.study, lessons, self._told)
            if page.ready is False and not page.again:
                basis = replace(basis, section=REFERRED)
        return Turn(time, self._numbered(page), basis)

    def _try_again(self, cleared: bool) -> None:
        """The count of each item goes on."""
        self._retrying, self._progress = True, 0.0
        for tutor in self._tutors if cleared else ():
            tutor.renew()
        self._enter(0)

    def _is_due(self, block: Block) -> bool:
        """Another try takes only the lessons that were not passed."""
        if not self._retrying:
            return True
        return isinstance(block, Lesson) and not self._tutors.of(block).mastered

    def _enter(self, place: int) -> None:
        self._place, self._at = place, Position(seed=f"{self._seed}/{place}")
