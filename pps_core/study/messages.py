"""What passes between a study and a tablet. `dataclasses.asdict` of each is its HTTP form.

No open question holds its answer, and no step an arm or a belief. Only in training does a step give
feedback or a verdict.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pps_core.language import ENGLISH
from pps_core.scene import Choice, CloseUp, Frame, Mark, Obstacle, Place, Translations, Window

MAX_TEXT = 2000  # characters in one typed answer
MAX_ID = 100  # characters in a participant's ID
MAX_KEY = 256  # characters in a key, and in each ID from Prolific
MAX_RANKED = 30  # objectives in a ranking
LIMITS = {"text": MAX_TEXT, "id": MAX_ID, "ranked": MAX_RANKED}  # those that a page must know

Value = bool | int | str | tuple[Any, ...]  # a tuple holds texts or places; a text is "unsure"


@dataclass(frozen=True)
class Field:
    """One question of a survey. Its answer is text: one of `options`, a number, or free text."""

    name: str
    label: str
    kind: str  # choice, scale, slider, number or text
    options: tuple[str, ...] = ()  # a scale's are the numbers of its points
    required: bool = True  # otherwise "" is an answer
    anchors: tuple[str, ...] = ()  # the labels of a scale's points, or of a slider's two ends
    low: float | None = None  # of a number or a slider, which is a whole number of steps above it
    high: float | None = None
    step: float | None = None
    group: str = ""  # the heading of the grid that it is a row of


@dataclass(frozen=True)
class Step:
    """One screen of a study.

    | kind          | shows                              | value                                  |
    |---------------|------------------------------------|----------------------------------------|
    | question      | `frames[0]` and `choices`          | an index into `choices`                |
    | route         | `start`, `goal` and `obstacles`    | 2 to 1,000 places that join the two    |
    | select        | `rule`, and `zones` as `marks`     | the names of those that have the rule  |
    | demonstration | `frames`; `choices[i]` is the      | true                                   |
    |               | action taken in `frames[i]`. Or,   |                                        |
    |               | on a route task, `route`           |                                        |
    | notice        | `text`, and any `frames`           | true                                   |
    | consent       | `text`                             | true, or false to leave and be erased  |
    | survey        | `fields`                           | a list with one text for each field    |
    | ranking       | `choices`, the suggested objectives| a list of texts, most important first  |
    | done          | `text`, and any `code` and `link`  | none; with `again`, true for a new try |

    A step that has `unsure` also takes the value "unsure".
    On a route task a step that shows the floor has one frame, with the site's goals and no robot.
    """

    number: int
    kind: str
    title: str = ""
    text: str = ""  # plain text; an empty line starts a paragraph
    progress: float = 0.0  # 0 to 1
    task: str = ""  # the name under which its floor is fetched; empty if there is no floor
    frames: tuple[Frame, ...] = ()
    choices: tuple[Choice, ...] = ()
    fields: tuple[Field, ...] = ()
    code: str = ""
    link: str = ""
    busy: bool = False  # a robot has yet to finish this demonstration, so it cannot be confirmed
    robot: str = ""  # waiting, stopped, announcing, travelling, demonstrating, finished or aborted
    start: Place | None = None
    goal: Place | None = None
    obstacles: tuple[Obstacle, ...] = ()  # temporary ones, which the robot knows of
    route: tuple[Place, ...] = ()  # the robot's, from `start` to `goal`
    paces: tuple[float, ...] = ()  # the share of its full speed at which it leaves each of those
    drawn: tuple[Place, ...] = ()  # the person's route, which this demonstration corrects
    zone: str = ""  # the name of the zone that a question asks about
    rule: str = ""  # whose zones are to be selected
    zones: tuple[str, ...] = ()  # the names of those on offer, in the order of `marks`
    unsure: bool = False
    marks: tuple[Mark, ...] = ()  # what to highlight
    window: Window | None = None  # the part of the floor that must be in view
    closeup: CloseUp | None = None  # a question or a notice shows this in place of the floor
    goes_on: bool = False  # the robot's run does not end where this demonstration does
    feedback: str = ""  # in training, a line on the answer before this step
    result: str = ""  # of that answer: right, wrong or unsure
    ready: bool | None = None  # the verdict, on the last page of a training
    again: bool = False  # the last page offers another try or lesson, which `choices` may name
    translations: Translations = field(default_factory=dict, hash=False)  # see translation.py


@dataclass(frozen=True)
class Welcome:
    """The page before a session starts."""

    title: str
    text: str
    login: str  # "id": the person types one; "prolific": it comes in the link
    languages: tuple[str, ...] = (ENGLISH,)  # those that a person may choose
    translations: Translations = field(default_factory=dict, hash=False)
    phrases: Translations = field(default_factory=dict, hash=False)  # ours, by their English
    limits: Mapping[str, int] = field(default_factory=LIMITS.copy, hash=False)


@dataclass(frozen=True)
class Join:
    """A request to start or resume a session."""

    participant: str
    key: str
    simulated: bool = False  # a bot, which is balanced and reported apart from people
    study_id: str = ""  # Prolific's STUDY_ID
    session_id: str = ""  # Prolific's SESSION_ID


@dataclass(frozen=True)
class Answer:
    """A reply to the step `number`."""

    number: int
    value: Value
    seconds: float | None = None  # from showing the step to the tap, by the tablet's clock
    language: str = ""  # in which the step was read; if empty, the study's first
