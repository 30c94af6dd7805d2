"""What the log keeps about a study, a step and its answer, beyond what the tablet sees."""

from dataclasses import dataclass, field, replace

import numpy as np

from pps_core.changes import ZoneSummary
from pps_core.scene import Floor, Place
from pps_core.study.messages import Step, Value
from pps_core.tutor import Tutor
from pps_core.tutor.events import Finding
from pps_core.tutor.mastery import Tally

KEPT_CANDIDATES = 32  # a belief is logged for this many of the likeliest, and the taught one
FOLLOW_UPS = 1, 7, 30, 90, 180, 365  # days after a whole lesson, by default
LONGEST_STEP = 300.0  # seconds; any more is a break, which a lesson's budget does not pay for
NO_METHOD = "none"  # of an arm that no method teaches
NO_VERDICT = "This method ignores answers, so it gives no verdict on this person."


@dataclass(frozen=True)
class Key:
    """What one answer in a step counts for."""

    name: str  # of a survey's field, or a test's item
    check: str = ""
    subscale: str = ""
    reverse: bool = False


@dataclass(frozen=True)
class Basis:
    """Where a step came from, and its key. Never sent to the tablet."""

    block: int = 0  # its place among the blocks of the study file, those in groups too
    section: str = ""  # quiz, demonstration, action, teamwork, ranking, a survey's name, ...
    task: str = ""
    states: tuple[int, ...] = ()  # the state asked about, or all those of a run with its end
    actions: tuple[int, ...] = ()  # of a run
    correct: int | None = None  # the right choice of a question
    as_good: tuple[int, ...] = ()  # other choices that are right too
    dissent: tuple[tuple[int, int], ...] | None = None  # candidates that choose otherwise, and what
    route: tuple[Place, ...] = ()  # the robot's, on a trip that is asked about
    corrects: tuple[str, ...] = ()  # the candidates that a demonstration is meant for
    taught: str = ""  # the candidate being taught
    reason: str = ""  # why the tutor chose it; on a last page, the check that was failed
    condition: str = ""
    method: str = ""  # of its tutor
    test: str = ""  # the name of its test or ranking, if it has one
    gain: str | bool = True  # the test from which that one's gain counts; True for the first
    item: str = ""  # of a test's question; the same wherever it is asked
    keys: tuple[Key, ...] = ()  # in the order of the file
    rates: int = 0  # the number of the step whose answer a confidence rating is about
    zones: tuple[str, ...] = ()  # those that are to be selected
    tests: tuple[str, ...] = ()  # the items that a trip was made for


@dataclass(frozen=True)
class Count:
    """One item's answers in one lesson, and what the mastery rule asks of it."""

    name: str
    truth: str
    mistake: str
    marks: str  # see `tutor/mastery.py`
    needs: tuple[int, int]  # right answers in a row, and how many of them must apply it
    met: bool
    in_words: bool = False  # whether one of those answers must say it

    @classmethod
    def of(cls, tally: Tally, topic: str = "") -> "Count":
        item, rule = tally.item, (tally.needs, tally.met, tally.needs_words)
        truth = f"{topic}: {item.truth}" if topic else item.truth
        return cls(item.name, truth, item.mistake, tally.marks, *rule)


@dataclass(frozen=True)
class Assessment:
    """What the tutor makes of a person, on one task. Candidates go by name.

    A training has counts, and no belief.
    """

    taught: str
    belief: dict[str, float]
    comprehension: float
    mastered: bool | None  # None if the method ignores answers
    fits: bool
    mistakes: dict[str, float]
    summary: str
    counts: tuple[Count, ...] = ()  # see `Tutor.evidence`
    listens: bool = True  # whether its method heeds answers

    @classmethod
    def of(cls, tutor: Tutor) -> "Assessment":
        names, belief = tutor.task.names, tutor.belief
        kept = {*np.argsort(-belief, kind="stable")[:KEPT_CANDIDATES].tolist(), tutor.taught}
        rounded = {names[k]: float(f"{belief[k]:.6g}") for k in sorted(kept)}
        # The words beside a close-up say only "it", and leave their topic to the page's title.
        pages = {fact.name: fact.quizzes[0].why for fact in tutor.task.facts}
        topics = {name: page.title for name, page in pages.items() if page.closeup}
        return cls(
            taught=names[tutor.taught],
            belief={} if tutor.takes_unsure else rounded,
            comprehension=tutor.comprehension,
            mastered=bool(tutor.mastered),
            fits=bool(tutor.fits),
            mistakes={names[k]: round(chance, 4) for k, chance in tutor.mistakes.items()},
            summary=tutor.describe(),
            counts=tuple(Count.of(t, topics.get(t.item.name, "")) for t in tutor.evidence),
            listens=tutor.listens,
        )

    def without_verdict(self) -> "Assessment":
        """As it is reported for a method that ignores answers, and so has only assumed it."""
        return replace(self, mastered=None, mistakes={}, summary=NO_VERDICT)


@dataclass(frozen=True)
class Reply:
    """An answer as it is stored. Times are seconds since 1970, by the server's clock."""

    time: float
    value: Value
    seconds: float | None = None  # by the tablet's clock
    score: float | None = None  # 0 to 1, where there is a right answer
    delivery: str = ""  # of a demonstration: screen, robot, simulated robot or screen after abort
    assessment: Assessment | None = None  # after this step, if the tutor took part in it
    finding: Finding | None = None  # what it shows, on a route task
    language: str = ""  # in which the step was read, if that is known
    missed: tuple[str, ...] = ()  # the keys whose check it does not pass


@dataclass(frozen=True)
class Turn:
    """A step as it was presented, and its answer once there is one."""

    time: float
    step: Step
    basis: Basis
    reply: Reply | None = None
    version: int = 1  # of the study, whose wording it has

    def seconds_until(self, time: float) -> float:
        """Never negative, though the clock may have been set back."""
        return max(time - self.time, 0.0)

    def seconds_spent(self, reply: Reply) -> float:
        """Without a break."""
        return min(self.seconds_until(reply.time), LONGEST_STEP)


@dataclass(frozen=True)
class Event:
    """Something that befell a session at the step `number`.

    | kind      | detail                                              |
    |-----------|-----------------------------------------------------|
    | key       | a hash of the token that now opens the session      |
    | released  | the next key to come takes the session over         |
    | assigned  | the arm                                             |
    | ordered   | which of the arm's orders, from 0, if it has several |
    | marked    | participant, pilot or dropout, by the experimenter  |
    | refresher | a `Refresher` in JSON; it begins at this step       |
    | referred  | a try has ended with a referral to the trainer      |
    | cleared   | the trainer lets them go on                         |
    | started   | a robot took on the demonstration                   |
    | performed | robot or simulated robot                            |
    | aborted   | the reason                                          |
    """

    time: float
    number: int
    kind: str
    detail: str = ""


@dataclass(frozen=True)
class Mistake:
    """A wrong candidate of a task, and the name of the zone that it has wrong, if that is one."""

    task: str
    zone: str
    name: str
    description: str


@dataclass(frozen=True)
class Refresher:
    """A worker's lesson after their first, as it was planned."""

    known: tuple[int, ...]  # the versions that they had met, since they last passed
    focus: dict[str, tuple[str, ...]]  # the items to test in full; other tasks are taught whole
    skipped: tuple[str, ...]  # but for these
    corrected: dict[str, tuple[str, ...]]  # the person's corrected mistakes, to check once more
    added: tuple[Mistake, ...]  # candidates that only it has, such as a rule that is gone
    finished: bool  # whether they have been through the rest of the study, which is then left out
    follow_up: bool = False  # nothing has changed, and it only checks what they remember


@dataclass(frozen=True)
class Verdict:
    """How one try at a lesson ended, before the step `number`."""

    number: int
    time: float
    version: int
    ready: bool | None  # None if a change cut it short, or the method ignores answers
    whole: bool  # if not, it was on changes and earlier mistakes alone
    began: int  # the number of the lesson's first step
    asked: int  # since then
    correct: int


@dataclass(frozen=True)
class Worker:
    """Someone on the crew's list, whose record opens only with their card."""

    participant: str
    name: str
    team: str
    cards: str  # a hash of each valid code, parted by spaces
    time: float  # when they were put on the list


@dataclass(frozen=True)
class TaskSummary:
    """What analysis needs of a task, so that the data can be read without its files."""

    title: str
    descriptions: dict[str, str]  # of the candidates, by name
    robot: str
    floor: Floor | None
    zones: tuple[ZoneSummary, ...] = ()
    rest: dict[str, str] = field(default_factory=dict)  # hashes of all else that the robot goes by
    labels: tuple[str, ...] = ()  # of its goals, or of its actions
    caveats: tuple[str, ...] = ()  # where the lesson may differ from the robot
    fingerprint: str = ""
    facts: dict[str, str] = field(default_factory=dict)  # a hash of each one's basis, by name
    runs: tuple[tuple[Place, ...], ...] = ()
    keeps: dict[str, bool] = field(default_factory=dict)  # earlier ones' runs, by fingerprint


@dataclass(frozen=True)
class StudyVersion:
    """One version of a study."""

    name: str
    title: str
    text: str
    fingerprints: dict[str, str]
    salt: str  # makes this study's tokens its own
    dropout_minutes: float
    arms: dict[str, str]  # each one's methods, parted by commas, or NO_METHOD
    tasks: dict[str, TaskSummary]
    lessons: tuple[str, ...]  # the tasks that are taught until mastery
    built_in: bool  # then its data goes on under `text`, whatever has become of the built-in study
    training: bool  # then its data keeps a record for each worker, through any change
    time: float = 0.0  # when it was first served
    edition: int = 1  # versions share it while they differ only by amendments
    changes: tuple[str, ...] = ()  # from the version before, in words
    admitted: str = ""  # the count and a hash of the IDs under `admit`
    ready_days: float | None = None
    orders: dict[str, list[str]] = field(default_factory=dict)  # by arm, where it has several
    checks: dict[str, str] = field(default_factory=dict)  # each one's rule, in words
    follow_ups: tuple[float, ...] = FOLLOW_UPS
    follow_ups_since: float = 0.0  # when they last changed; no check was open before

    @property
    def caveats(self) -> list[str]:
        return list(dict.fromkeys(text for task in self.tasks.values() for text in task.caveats))

    def chooser(self, arm: str, method: str) -> str:
        """A tutor's method, unless it only showed fixed demonstrations to an arm that has none."""
        return method if method in self.arms.get(arm, method).split(", ") else NO_METHOD
