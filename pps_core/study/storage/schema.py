"""The log's own schema: which fields of which records are stored, as JSON.

A field that is added to a step reaches the disk only once it is listed here. Listing one, or
changing what one means, is a new format: see `migrations/`. A field that is absent from a stored
record has its default.
"""

import json
from dataclasses import dataclass
from typing import Any, TypeVar

from pps_core.changes import ZoneSummary
from pps_core.scene import (
    Area,
    Choice,
    CloseUp,
    Floor,
    Frame,
    Item,
    Mark,
    Moment,
    Pose,
    Shape,
    Spot,
)
from pps_core.study.messages import Field, Step
from pps_core.study.records import (
    Assessment,
    Basis,
    Count,
    Key,
    Mistake,
    Refresher,
    StudyVersion,
    TaskSummary,
)
from pps_core.tutor.events import Finding

Record = TypeVar("Record")


@dataclass(frozen=True)
class ByName:
    """A mapping whose values are records."""

    kind: type


def _fields(plain: str, **records: type | ByName) -> dict[str, type | ByName | None]:
    """`records` are the fields that hold a record, or a list of them."""
    return dict.fromkeys(plain.split()) | records


SCHEMA = {
    Step: _fields(
        "number kind title text progress task code link start goal route paces drawn zone window"
        " obstacles rule zones unsure result goes_on feedback ready again translations",
        frames=Frame,
        choices=Choice,
        fields=Field,
        marks=Mark,
        closeup=CloseUp,
    ),
    CloseUp: _fields("window body arrow", moments=Moment, shapes=Shape, spots=Spot),
    Moment: _fields("seconds x y yaw person caption"),
    Shape: _fields("kind label corners carried"),
    Spot: _fields("label x y"),
    Frame: _fields("caption image pace clip seconds", robot=Pose, items=Item),
    Pose: _fields("column row heading"),
    Item: _fields("icon label colour column row badge heading"),
    Choice: _fields("label icon rule"),
    Field: _fields("name label kind options required anchors low high step group"),
    Mark: _fields("label boxes rule text former"),
    Basis: _fields(
        "block section task states actions correct as_good route corrects taught reason condition"
        " dissent method test gain item rates zones tests",
        keys=Key,
    ),
    Key: _fields("name check subscale reverse"),
    Assessment: _fields(
        "taught belief comprehension mastered fits mistakes summary listens", counts=Count
    ),
    Count: _fields("name truth mistake marks needs met in_words"),
    Finding: _fields("right shows refutes fault place"),
    StudyVersion: _fields(
        "name title text fingerprints salt dropout_minutes arms lessons"
        " built_in training time edition changes admitted ready_days orders checks follow_ups"
        " follow_ups_since",
        tasks=ByName(TaskSummary),
    ),
    TaskSummary: _fields(
        "title descriptions robot rest labels caveats fingerprint facts runs keeps",
        floor=Floor,
        zones=ZoneSummary,
    ),
    ZoneSummary: _fields("name label rule boxes pace mistakes wordings real"),
    Refresher: _fields("known focus skipped corrected finished follow_up", added=Mistake),
    Mistake: _fields("task zone name description"),
    Floor: _fields("columns rows robot cell x y yaw radius", areas=Area),
    Area: _fields("kind label colour boxes"),
}


def to_json(value: object) -> str:
    return json.dumps(value, default=_stored, ensure_ascii=False, separators=(",", ":"))


def from_json(text: str | bytes, kind: type[Record] | None = None) -> Any:
    """A record of this kind, or else plain data. Every list becomes a tuple."""
    return _restored(json.loads(text), kind)


def _stored(record: object) -> dict[str, Any]:
    return {name: getattr(record, name) for name in SCHEMA[type(record)]}


def _restored(data: Any, kind: type | ByName | None) -> Any:
    if isinstance(data, list):
        return tuple([_restored(entry, kind) for entry in data])
    if kind is None or data is None:
        return data
    if isinstance(kind, ByName):
        return {name: _restored(entry, kind.kind) for name, entry in data.items()}
    fields = SCHEMA[kind]
    return kind(**{name: _restored(data[name], fields[name]) for name in data if name in fields})
