"""Between a study's values and `pps_interfaces`. `x_message` makes a message; `read_x` reads one.

Numbers are cast on the way out, since ROS aborts the process on a NumPy integer.
"""

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from pps_core.errors import Cause, Refusal
from pps_core.scene import Area, Box, Choice, Floor, Frame, Item, Mark, Pose, Translations
from pps_core.study.messages import Answer, Field, Join, Step, Value
from pps_core.tutor.events import UNSURE
from pps_interfaces import msg, srv
from pps_ros import closeups
from pps_ros.field_copy import from_message, to_message
from pps_ros.map_messages import points_message, read_points

if TYPE_CHECKING:  # only the study node loads the engine
    from pps_core.study.runtime.engine import Change

MAX_CELLS = 25_000_000  # in a floor that arrives in a message
BOUNDS = "low", "high", "step"  # of a field
VERDICTS = {None: msg.Step.NO_VERDICT, True: msg.Step.READY, False: msg.Step.NOT_YET}


def step_message(step: Step) -> msg.Step:
    return to_message(
        msg.Step,
        step,
        frames=[_frame_message(frame) for frame in step.frames],
        choices=[to_message(msg.Choice, choice) for choice in step.choices],
        fields=[_field_message(field) for field in step.fields],
        start=points_message([] if step.start is None else [step.start]),
        goal=points_message([] if step.goal is None else [step.goal]),
        route=points_message(step.route),
        paces=[float(pace) for pace in step.paces],
        drawn=points_message(step.drawn),
        obstacles=points_message([corner for box in step.obstacles for corner in box]),
        zones=list(step.zones),
        marks=[to_message(msg.Mark, mark, boxes=_boxes_field(mark.boxes)) for mark in step.marks],
        window=[float(side) for side in step.window or ()],
        closeup=[closeups.message(step.closeup)] if step.closeup else [],
        ready=VERDICTS[step.ready],
        translations=translations_message(step.translations),
    )


def read_step(step: msg.Step) -> Step:
    corners = read_points(step.obstacles)
    return from_message(
        Step,
        step,
        frames=tuple(_read_frame(frame) for frame in step.frames),
        choices=tuple(from_message(Choice, choice) for choice in step.choices),
        fields=tuple(map(_read_field, step.fields)),
        start=next(iter(read_points(step.start)), None),
        goal=next(iter(read_points(step.goal)), None),
        route=read_points(step.route),
        paces=tuple(step.paces),
        drawn=read_points(step.drawn),
        obstacles=tuple(zip(corners[::2], corners[1::2], strict=False)),
        zones=tuple(step.zones),
        marks=tuple(from_message(Mark, mark, boxes=_read_boxes(mark.boxes)) for mark in step.marks),
        window=tuple(step.window) or None,
        closeup=next(map(closeups.read, step.closeup), None),
        ready=None if step.ready == msg.Step.NO_VERDICT else step.ready == msg.Step.READY,
        translations=read_translations(step.translations),
    )


def floor_message(task: str, floor: Floor) -> msg.Floor:
    areas = [to_message(msg.Area, area, boxes=_boxes_field(area.boxes)) for area in floor.areas]
    translations = translations_message(floor.translations)
    return to_message(msg.Floor, floor, task=task, areas=areas, translations=translations)


def read_floor(floor: msg.Floor) -> Floor:
    place = floor.cell, floor.x, floor.y, floor.yaw, floor.radius
    if min(floor.columns, floor.rows, floor.cell) <= 0 or not all(map(math.isfinite, place)):
        raise ValueError("a floor needs columns, rows and a cell above 0, and a finite place")
    if floor.columns * floor.rows > MAX_CELLS:
        raise ValueError(f"a floor may have at most {MAX_CELLS:,} cells")
    areas = tuple(from_message(Area, area, boxes=_read_boxes(area.boxes)) for area in floor.areas)
    return from_message(
        Floor, floor, areas=areas, translations=read_translations(floor.translations)
    )


def translations_message(translations: Translations) -> list[msg.Translation]:
    return [
        msg.Translation(language=language, keys=list(texts), texts=list(texts.values()))
        for language, texts in translations.items()
    ]


def read_translations(translations: Iterable[msg.Translation]) -> Translations:
    return {t.language: dict(zip(t.keys, t.texts, strict=True)) for t in translations}


def answer_message(identity: str, token: str, answer: Answer) -> msg.Answer:
    message = msg.Answer(id=identity, token=token, number=answer.number, language=answer.language)
    if isinstance(answer.value, bool):
        message.type, message.flag = msg.Answer.FLAG, answer.value
    elif isinstance(answer.value, int):
        message.type, message.index = msg.Answer.INDEX, answer.value
    elif isinstance(answer.value, str):
        message.type = msg.Answer.UNSURE
    elif all(isinstance(part, str) for part in answer.value):
        message.type, message.texts = msg.Answer.TEXTS, list(answer.value)
    else:
        message.type, message.places = msg.Answer.PLACES, points_message(answer.value)
    if answer.seconds is not None:
        message.seconds = float(answer.seconds)
    return message


def read_answer(answer: msg.Answer) -> Answer:
    values: dict[int, Value] = {
        msg.Answer.INDEX: answer.index,
        msg.Answer.FLAG: answer.flag,
        msg.Answer.TEXTS: tuple(answer.texts),
        msg.Answer.PLACES: read_points(answer.places),
        msg.Answer.UNSURE: UNSURE,
    }
    if answer.type not in values:
        valid = "INDEX, FLAG, TEXTS, PLACES or UNSURE"
        raise Refusal(Cause.INVALID, f"The type cannot be {answer.type}; use {valid}.")
    if answer.seconds == msg.Answer.UNTIMED:
        return Answer(answer.number, values[answer.type], None, answer.language)
    if not 0 <= answer.seconds < math.inf:
        raise Refusal(Cause.INVALID, f"The time cannot be {answer.seconds} s; send UNTIMED.")
    return Answer(answer.number, values[answer.type], answer.seconds, answer.language)


def join_message(join: Join) -> srv.StartSession.Request:
    return to_message(srv.StartSession.Request, join)


def read_join(join: srv.StartSession.Request) -> Join:
    return from_message(Join, join)


def belief_message(change: "Change") -> msg.Belief:
    assert change.assessment
    return msg.Belief(
        participant=change.participant,
        task=change.assessed_task,
        candidates=list(change.assessment.belief),
        probabilities=list(change.assessment.belief.values()),
        comprehension=float(change.assessment.comprehension),
    )


def explanation_message(change: "Change") -> msg.Explanation:
    *states, end = map(int, change.basis.states or [msg.Explanation.NO_STATE])
    return msg.Explanation(
        participant=change.participant,
        task=change.basis.task,
        number=change.step.number,
        states=states,
        actions=[int(action) for action in change.basis.actions],
        end=end,
        reason=change.basis.reason,
        route=points_message(change.step.route),
    )


def refusal_message(refusal: Refusal) -> msg.Refusal:
    return msg.Refusal(cause=refusal.cause.value, message=str(refusal))


def raise_refusal(refusal: msg.Refusal) -> None:
    """Raise the refusal that a reply carries, if it carries one."""
    if refusal.cause != msg.Refusal.NONE:
        raise Refusal(Cause(refusal.cause), refusal.message)


def _frame_message(frame: Frame) -> msg.Frame:
    items = [
        to_message(msg.Item, item, heading=_heading_field(item.heading)) for item in frame.items
    ]
    message = to_message(msg.Frame, frame, items=items, clip=list(frame.clip))
    if frame.robot is not None:
        message.has_robot = True
        message.column, message.row = int(frame.robot.column), int(frame.robot.row)
        message.heading = _heading_field(frame.robot.heading)
    return message


def _read_frame(frame: msg.Frame) -> Frame:
    robot = Pose(frame.column, frame.row, _read_heading(frame.heading)) if frame.has_robot else None
    items = tuple(
        from_message(Item, item, heading=_read_heading(item.heading)) for item in frame.items
    )
    return from_message(Frame, frame, robot=robot, items=items, clip=tuple(frame.clip))


def _field_message(field: Field) -> msg.Field:
    bounds = {name: [] if (n := getattr(field, name)) is None else [float(n)] for name in BOUNDS}
    options, anchors = list(field.options), list(field.anchors)
    return to_message(msg.Field, field, options=options, anchors=anchors, **bounds)


def _read_field(field: msg.Field) -> Field:
    bounds = {name: next(iter(getattr(field, name)), None) for name in BOUNDS}
    options, anchors = tuple(field.options), tuple(field.anchors)
    return from_message(Field, field, options=options, anchors=anchors, **bounds)


def _heading_field(heading: int | None) -> int:
    return msg.Frame.NO_HEADING if heading is None else int(heading) % 360


def _read_heading(heading: int) -> int | None:
    return None if heading == msg.Frame.NO_HEADING else heading


def _boxes_field(boxes: Iterable[Box]) -> list[int]:
    return [int(number) for box in boxes for number in box]


def _read_boxes(numbers: Sequence[int]) -> tuple[Box, ...]:
    return tuple(zip(numbers[::4], numbers[1::4], numbers[2::4], numbers[3::4], strict=True))
