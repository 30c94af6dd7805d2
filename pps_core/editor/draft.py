"""One version of a task that is being edited: its text, and what that puts on the map."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
import yaml

from pps_core.editor import comments, source
from pps_core.errors import InputError
from pps_core.files.documents import Document, DocumentError, parse_yaml
from pps_core.files.schemas import Schema
from pps_core.language import written
from pps_core.scene import Box, Floor, Place

Data = dict[str, Any]
Read = TypeVar("Read")

LISTS = {"goal": ("goals",), "zone": ("zones", "regions")}  # a name is given once in each kind
MAX_FAULTS = 20


@dataclass(frozen=True)
class Thing:
    """A goal or a zone, as the page shows it."""

    kind: str  # a key of LISTS
    name: str
    values: Data = field(default_factory=dict)  # its entry in the file, with the defaults
    source: str = ""  # of a region: keepout, speed or graph
    rule: str = ""
    pace: float = 1.0
    boxes: Sequence[Box] = ()
    fault: str = ""  # why the task cannot be loaded with this entry
    fixed: str = ""  # why it cannot be changed here

    @property
    def label(self) -> str:
        return written(self.values.get("label"), self.name)


class Draft(ABC, Generic[Read]):
    """It never changes: an edit makes another.

    A faulty entry, such as a goal in a wall, is set aside, so that it can be fixed on the map.
    """

    schema: ClassVar[Schema]
    rules: ClassVar[tuple[str, ...]]
    floor: Floor  # with no zones, and the same in every version
    lattice: tuple[float, float, float]  # x and y of a place to snap to, and the step between them

    def __init__(self, document: Document) -> None:
        self.document = document
        self.faults: dict[tuple[str, int], str] = {}
        self.site = self._sound()

    @abstractmethod
    def read(self, document: Document) -> Read: ...

    @abstractmethod
    def zones(self) -> Iterator[Thing]: ...

    @abstractmethod
    def warnings(self) -> list[str]:
        """Those of `pps check`."""

    @abstractmethod
    def route(self, start: Place, goal: Place) -> np.ndarray:
        """(N, 2): the robot's."""

    @abstractmethod
    def changed(self, thing: Thing, values: Mapping[str, Any] | None) -> "Draft":
        """With these keys of a thing set, or removed if None. Without values, it is deleted."""

    @property
    @abstractmethod
    def following(self) -> Callable[[Document], "Draft"]:
        """Makes a draft of another text on the same floor."""

    def recipe(self) -> Callable[[], "Draft"]:
        """Makes this draft again. It keeps none of the planner's tables in memory."""
        return partial(self.following, self.document)

    def added(self, kind: str, values: Mapping[str, Any]) -> "Draft":
        data = self.data()
        data[LISTS[kind][0]].append(updated({}, values))
        return self.following(self.holding(data))

    def things(self) -> list[Thing]:
        goals = (self.entry("goals", index) for index in range(len(self.document.data["goals"])))
        return [*self.zones(), *goals]

    def entry(self, key: str, index: int) -> Thing:
        values, kind = self.document.data[key][index], "goal" if key == "goals" else "zone"
        return Thing(kind, values["name"], values, fault=self.faults.get((key, index), ""))

    def place_of(self, thing: Thing) -> tuple[str, int] | None:
        """Its list and index in the file. A region that was never named has none."""
        for key in LISTS[thing.kind]:
            for index, values in enumerate(self.document.data.get(key, ())):
                if values is thing.values:
                    return key, index
        return None

    def data(self) -> Data:
        """A copy to change."""
        return copy.deepcopy(self.document.data)

    def holding(self, data: Data) -> Document:
        """The file with this data instead. It is read back, so no other value can have changed."""
        old = self.document
        tangled = InputError("a YAML anchor (& or *) shares this value; change it in a text editor")
        try:
            text = comments.refreshed(source.revised(old.text, old.data, data), old.data, data)
            new = parse_yaml(text, old.path, self.schema)
        except DocumentError as error:
            keys = [key for key in error.keys if isinstance(key, str)]
            raise InputError(": ".join([*keys[-1:], error.problem])) from None
        except (InputError, yaml.YAMLError) as error:
            raise tangled if "*" in old.text else InputError(str(error)) from None
        if not _holds(new.data, data):
            raise tangled if "*" in old.text else InputError("a value is not of its key's type")
        return new

    def _sound(self) -> Read:
        whole, first = self.document, None
        lists = [key for keys in LISTS.values() for key in keys if key in whole.data]
        kept = {key: list(range(len(whole.data[key]))) for key in lists}
        while True:
            entries = {key: [whole.data[key][index] for index in kept[key]] for key in lists}
            try:
                return self.read(replace(whole, data=whole.data | entries))
            except DocumentError as error:
                first = first or error
                if not _blames_entry(error, whole.path, lists) or len(self.faults) == MAX_FAULTS:
                    raise first from None
                key, index = str(error.keys[0]), int(error.keys[1])
                self.faults[key, kept[key].pop(index)] = error.problem
                if not kept["goals"] and "goals" in self.schema["required"]:
                    raise first from None


def updated(entry: Data, values: Mapping[str, Any]) -> Data:
    return {key: value for key, value in {**entry, **values}.items() if value is not None}


def edit(data: Data, place: tuple[str, int], values: Mapping[str, Any] | None) -> None:
    entries, index = data[place[0]], place[1]
    entries[index : index + 1] = [] if values is None else [updated(entries[index], values)]


def _blames_entry(error: DocumentError, path: Path, lists: list[str]) -> bool:
    return error.path == path and len(error.keys) > 1 and error.keys[0] in lists


def _holds(found: Any, wanted: Any) -> bool:
    """Whether they are equal, but for keys that a default fills in."""
    if isinstance(found, dict) and isinstance(wanted, dict):
        return all(key in found and _holds(found[key], value) for key, value in wanted.items())
    if isinstance(found, list) and isinstance(wanted, list):
        return len(found) == len(wanted) and all(map(_holds, found, wanted))
    return bool(found == wanted)
