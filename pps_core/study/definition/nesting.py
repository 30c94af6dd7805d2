"""The `steps` of a study file, read into blocks. A group hands its keys down to those in it."""

from collections.abc import Mapping, Sequence
from typing import Any

from pps_core.errors import InputError
from pps_core.files import Document
from pps_core.files.documents import Keys
from pps_core.spelling import fold, one_of
from pps_core.study.blocks import BLOCKS, Block
from pps_core.study.blocks.base import EntryError
from pps_core.study.blocks.ordering import Part
from pps_core.study.definition.illustrations import illustration
from pps_core.teachable import Teachable

MOST_BLOCKS = 1000
MOST_BALANCED = 12  # entries of one group that an arm takes
MOST_ORDERS = 240  # of one arm
HANDED_DOWN = "task", "condition", "method", "options", "confidence"
FOR_RESEARCH = "arms", "condition", "method"  # a training gives everyone the same lessons


class Steps:
    """All `blocks` as they are written, the `places` where they are, and their `design`."""

    def __init__(self, document: Document, tasks: Mapping[str, Teachable]) -> None:
        self._document, self._tasks = document, tasks
        self.blocks: list[Block] = []
        self.places: list[Keys] = []
        self._names: dict[tuple[str, str], str] = {}
        arms = tuple(document.data["arms"])
        self.design = Part("", parts=self._parts(document.data["steps"], ("steps",), {}, arms))
        for arm in arms:
            if not self.design.course(arm):
                raise document.error(["arms", arm], "this arm has no steps; give it one")
            if (orders := self.design.orders(arm)) > MOST_ORDERS:
                problem = f"its balanced groups cross into {orders:,} orders, over {MOST_ORDERS}"
                raise document.error(["arms", arm], f"{problem}; make some `order: shuffled`")

    def _parts(
        self, steps: Sequence[Any], place: Keys, above: Mapping[str, Any], arms: tuple[str, ...]
    ) -> tuple[Part, ...]:
        return tuple(
            self._part(given, (*place, index, kind), above, arms)
            for index, step in enumerate(steps)
            for kind, given in step.items()
        )

    def _part(
        self, given: Mapping[str, Any], place: Keys, above: Mapping[str, Any], arms: tuple[str, ...]
    ) -> Part:
        document, kind = self._document, str(place[-1])
        self._check(given, place, above)
        with document.blaming(*place, "arms"):
            named = given.get("arms", ())
            only = tuple(one_of("arm", a, arms) for a in ([named] if type(named) is str else named))
        given = self._spelt(given, place)
        settings = {**above, **({"options": {}} if "method" in given else {}), **given}
        name = given.get("condition") or given.get("name") or f"{kind} {int(place[-2]) + 1}"
        if kind != "group":
            try:
                self.blocks.append(self._block(BLOCKS[kind], settings))
            except InputError as error:
                inner = error.keys if isinstance(error, EntryError) else ()
                raise document.error([*place, *inner], str(error)) from error
            self.places.append(place)
            return Part(name, len(self.blocks) - 1, arms=only)
        handed = {key: settings[key] for key in HANDED_DOWN if key in settings}
        parts = self._parts(given["steps"], (*place, "steps"), handed, only or arms)
        taken = max(sum(arm in (part.arms or [arm]) for part in parts) for arm in arms)
        if given["order"] == "balanced" and taken > MOST_BALANCED:
            problem = f"at most {MOST_BALANCED} entries can be balanced; make it `shuffled`"
            raise document.error([*place, "order"], problem)
        return Part(name, None, parts, only, given["order"])

    def _check(self, given: Mapping[str, Any], place: Keys, above: Mapping[str, Any]) -> None:
        document = self._document
        if "options" in given and "method" not in given:
            raise document.error([*place, "options"], "add the `method` whose options these are")
        if "condition" in given and "condition" in above:
            problem = f"this is already in the condition {above['condition']!r}; keep one name"
            raise document.error([*place, "condition"], problem)
        ordered = ["order"] * (place[-1] == "group" and given["order"] != "fixed")
        for key in (*FOR_RESEARCH, *ordered) if document.data["training"] else ():
            if key in given:
                problem = "a training takes all through the same steps; remove this, or `training`"
                raise document.error([*place, key], problem)

    def _block(self, kind: type[Block], settings: Mapping[str, Any]) -> Block:
        data, folder = self._document.data, self._document.path.parent
        if len(self.blocks) == MOST_BLOCKS:
            raise InputError(f"a study has at most {MOST_BLOCKS:,} blocks; remove some")
        settings = {key: settings[key] for key in kind.schema["properties"] if key in settings}
        if "media" in settings:
            settings["media"] = illustration(folder, settings["media"])
        if kind.needs_task and "task" not in settings:
            raise InputError("the key 'task' is missing; add it here, or to a group around this")
        return kind(settings, self._tasks.get(settings.get("task", "")), data["training"])

    def _spelt(self, given: Mapping[str, Any], place: Keys) -> dict[str, Any]:
        """With each name as it was first written, so that `Trace` is no second condition."""
        data, spelt = self._document.data, dict(given)
        names = {"condition": "condition", "subscale": "subscale", "gain": "test"}
        names |= {"name": "test"} if place[-1] in ("test", "ranking") else {}
        for key, value in given.items():
            if key in ("fields", "rows"):
                spelt[key] = [self._spelt(v, (*place, key, n)) for n, v in enumerate(value)]
            elif key in names and isinstance(value, str):
                spelt[key] = self._names.setdefault((names[key], fold(value)), value)
            elif key in ("task", "check"):
                with self._document.blaming(*place, key):
                    if f"{key}s" not in data:
                        raise InputError(f"add `{key}s` with {value!r} at the top of the file")
                    spelt[key] = one_of(key, value, data[f"{key}s"])
        return spelt
