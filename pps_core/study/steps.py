"""What passes between a study and a tablet. `dataclasses.asdict` of each is its HTTP form.

The participant is blind: nothing here holds a right answer, an arm or a belief.
"""

from dataclasses import dataclass

from pps_core.scene import Choice, Frame

MAX_TEXT = 2000  # characters in one typed answer
MAX_ID = 100  # characters in a participant's ID
MAX_KEY = 256  # characters in a key, and in each ID from Prolific
MAX_RANKED = 30  # objectives in a ranking

Value = bool | int | tuple[str, ...]


@dataclass(frozen=True)
class Field:
    """One question of a survey. Its answer is text: one of `options`, a number, or free text."""

    name: str
    label: str
    kind: str  # choice, number or text
    options: tuple[str, ...] = ()
    required: bool = True  # otherwise "" is an answer


@dataclass(frozen=True)
class Step:
    """One screen of a study.

    | kind          | shows                              | value                                  |
    |---------------|------------------------------------|----------------------------------------|
    | question      | `frames[0]` and `choices`          | an index into `choices`                |
    | demonstration | `frames`; `choices[i]` is the      | true                                   |
    |               | action taken in `frames[i]`        |                                        |
    | notice        | `text`, and any `frames`           | true                                   |
    | consent       | `text`                             | true, or false to leave and be erased  |
    | survey        | `fields`                           | a list with one text for each field    |
    | ranking       | `choices`, the suggested objectives| a list of texts, most important first  |
    | done          | `text`, and any `code` and `link`  | none                                   |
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


@dataclass(frozen=True)
class Welcome:
    """The page before a session starts."""

    title: str
    text: str
    login: str  # "id": the person types one; "prolific": it comes in the link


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
