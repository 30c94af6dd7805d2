"""One person's way through a study. It does no I/O: turns and replies go in, steps come out."""

from dataclasses import replace

from pps_core.language import say
from pps_core.study.blocks import Block, Position
from pps_core.study.blocks.teaching import Lesson
from pps_core.study.definition import Study
from pps_core.study.entries import Assessment, Basis, Reply, Turn
from pps_core.study.steps import Step
from pps_core.study.verdict import verdict
from pps_core.tutor import Tutor

LONGEST_STEP = 300.0  # seconds; any more is a break, which a lesson's budget does not pay for
FEEDBACK = {1.0: say("That was right."), 0.0: say("That was not what the robot does.")}  # by score


class Protocol:
    """`present`, `grade` and `absorb` take turns. To resume, `absorb` the recorded turns alone."""

    def __init__(self, study: Study, arm: str = "", first: int = 1) -> None:
        """`first` is the number of its first step."""
        self.study = study
        self.arm = arm  # needed from the first step after consent
        self._tutors: dict[str, Tutor] = {}
        self._taught: dict[str, int] = {}
        self._told: dict[str, list[int]] = {}  # the candidates that were corrected, latest first
        self._number = first
        self._block = 0
        self._at = Position()
        self._progress = 0.0  # of the last step, below which it never falls within a try
        self._feedback = ""
        self._retrying = False

    @property
    def awaits_consent(self) -> bool:
        """Whether a consent form comes before anything that needs an arm."""
        ahead = (b for b in self.study.blocks[self._block :] if b.needs_consent or b.tutored)
        return next((block.needs_consent for block in ahead), False)

    def present(self, time: float) -> Turn:
        """Choose the next step."""
        blocks = self.study.blocks
        while self._block < len(blocks):
            block = blocks[self._block]
            name = block.settings.get("task", "")
            tutor = self._tutor(name) if block.tutored else None
            if self._is_due(block) and (screen := block.present(self._at, tutor)):
                step, basis = screen
                done = sum(b.length for b in blocks[: self._block])
                done_here = block.share(self._at, tutor) * block.length
                progress = round((done + done_here) / sum(b.length for b in blocks), 3)
                step = self._numbered(replace(step, progress=max(progress, self._progress)))
                basis = replace(basis, block=self._block, task=name)
                if name:
                    task = self.study.tasks[name]
                    basis = replace(basis, taught=task.names[self._taught.get(name, task.robot)])
                    step = replace(step, task=name if step.frames and task.view.layout else "")
                return Turn(time, step, basis)
            self._enter(self._block + 1)
        return Turn(time, self._numbered(self._last_page()), Basis(self._block, "done"))

    def grade(self, turn: Turn, reply: Reply) -> Reply:
        """Check and score an answer, which changes nothing."""
        return self.study.blocks[turn.basis.block].grade(turn, reply)

    def absorb(self, turn: Turn, reply: Reply) -> None:
        """Take the graded answer to a step."""
        self._number, self._progress, self._feedback = turn.step.number + 1, turn.step.progress, ""
        if turn.step.again:
            self._try_again()
            return
        if turn.basis.block != self._block:
            self._enter(turn.basis.block)
        block, name = self.study.blocks[self._block], turn.basis.task
        if block.teaches is not None:
            self._taught[name] = block.teaches
            if name in self._tutors:
                self._tutors[name].teach(block.teaches)
        if block.tutored:
            block.absorb(self._at, self._tutor(name), turn, reply)
        if block.tutored and self.study.training:
            self._feedback = "" if reply.score is None else FEEDBACK[reply.score]
            if turn.step.kind == "demonstration":
                self._told[name] = [*block.screens.run(turn).corrects, *self._told.get(name, ())]
        spent = min(turn.seconds_until(reply.time), LONGEST_STEP)
        self._at = Position(self._at.index + 1, self._at.seconds + spent)
        if self._at.index == block.length:
            self._enter(self._block + 1)

    def assess(self, turn: Turn) -> Assessment | None:
        """The tutor's view after `turn`, if it took part."""
        tutored = not turn.step.again and self.study.blocks[turn.basis.block].tutored
        return Assessment.of(self._tutor(turn.basis.task)) if tutored else None

    def ready(self) -> bool | None:
        """Whether every lesson is mastered; None if a method ignores answers."""
        tutors = [self._tutor(lesson.settings["task"]) for lesson in self.study.lessons]
        return all(t.mastered for t in tutors) if all(t.listens for t in tutors) else None

    def _numbered(self, step: Step) -> Step:
        return self.study.translated(replace(step, number=self._number, feedback=self._feedback))

    def _last_page(self) -> Step:
        if not self.study.training:
            return self.study.done
        lessons = [(lesson, self._tutor(lesson.settings["task"])) for lesson in self.study.lessons]
        return verdict(self.study.done, lessons, self._told)

    def _try_again(self) -> None:
        self._retrying, self._progress = True, 0.0
        for tutor in self._tutors.values():
            tutor.renew()
        self._enter(0)

    def _is_due(self, block: Block) -> bool:
        """Another try takes only the lessons that were not passed."""
        if not self._retrying:
            return True
        return isinstance(block, Lesson) and not self._tutor(block.settings["task"]).mastered

    def _enter(self, block: int) -> None:
        self._block, self._at = block, Position()

    def _tutor(self, task: str) -> Tutor:
        if task not in self._tutors:
            tutor = self._tutors[task] = self.study.tutor(self.arm, task, self._taught.get(task))
            for lesson in self.study.lessons:
                if lesson.settings["task"] == task and lesson.focus:
                    tutor.focus(*lesson.focus)
        return self._tutors[task]
