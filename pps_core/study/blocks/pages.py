"""Blocks of one page: something to read, to agree to or to fill in."""

from dataclasses import replace
from itertools import chain
from typing import Any

from pps_core.errors import InputError
from pps_core.language import ENGLISH
from pps_core.scene import Frame
from pps_core.spelling import one_of
from pps_core.study.blocks.base import Block, Position, Screen
from pps_core.study.messages import Step
from pps_core.study.records import Basis, Key, Reply, Turn
from pps_core.study.schema import NAME, PLACE, SHUFFLE, STRING, TEXT, block_keys, list_of
from pps_core.study.steps import answer_key, fields


class Consent(Block):
    schema = block_keys(
        "A consent form. Declining erases the session.", ["text"], title=TEXT, text=TEXT
    )
    needs_task, needs_consent = False, True

    def present(self, at: Position, tutor: None) -> Screen:
        return self.page("consent"), Basis(section="consent")


class Notice(Block):
    schema = block_keys(
        "A page of text. `show` adds a state, and `media` a picture or a video with its `caption`."
        " `teach` switches the policy being taught.",
        title=TEXT,
        text=TEXT,
        task=NAME,
        show=PLACE,
        media=STRING,
        caption=TEXT,
        teach=STRING,
    )
    needs_task = False

    def prepare(self) -> None:
        self.states = (self.task.locate(self.settings["show"]),) if "show" in self.settings else ()
        self.frames = tuple(self.task.still(state) for state in self.states)
        if media := self.settings.get("media"):
            if self.frames:
                raise InputError("a page has room for `show` or `media`; put one on another")
            self.frames = (Frame(caption=self.settings.get("caption", ""), image=media.address),)
        if policy := self.settings.get("teach"):
            named = {name: k for k, name in enumerate(self.task.names)} | {"robot": self.task.robot}
            if self.task.previous is not None:
                named["previous"] = self.task.previous
            self.teaches = named[one_of("policy", policy, named)]
            self.task.require_runs(self.teaches)

    def present(self, at: Position, tutor: None) -> Screen:
        return self.page("notice", frames=self.frames), Basis(section="notice", states=self.states)


class Survey(Block):
    schema = block_keys(
        "Questions about the person. A shuffle keeps the rows of a grid together.",
        ["name", "fields"],
        name=NAME,
        title=TEXT,
        text=TEXT,
        order=SHUFFLE,
        fields=list_of(fields.SCHEMA, 50),
    )
    needs_task = False

    def prepare(self) -> None:
        entries = self.each("fields", lambda given: [*answer_key.read(given)])
        self._entries = [[field for field, _, _ in rows] for rows in entries]
        self.fields, self.keys, expected = zip(*chain(*entries), strict=True)
        self._expected = {f.name: e for f, e in zip(self.fields, expected, strict=True) if e}
        if len({field.name for field in self.fields}) < len(self.fields):
            raise InputError("two fields have the same name; rename one")
        ranges: dict[str, object] = {}
        for field, key in zip(self.fields, self.keys, strict=True):
            ends = answer_key.ends(field)
            if key.subscale and ranges.setdefault(key.subscale, ends) != ends:
                raise InputError(
                    f"the field {field.name!r} has another range than the rest of the subscale"
                    f" {key.subscale!r}, so they have no mean; give them all the same"
                )

    def present(self, at: Position, tutor: None) -> Screen:
        grids = (self.arranged(rows, f"{at.seed}/{rows[0].name}") for rows in self._entries)
        page = self.page("survey", fields=tuple(chain(*self.arranged([*grids], at.seed))))
        plain = page.fields == self.fields and all(key == Key(key.name) for key in self.keys)
        return page, Basis(section=self.settings["name"], keys=() if plain else tuple(self.keys))

    def check_answers(self) -> list[tuple[Step, Any]]:
        right = {f.name: e.example(f) for f in self.fields if (e := self._expected.get(f.name))}
        return [(self.page("survey", fields=self.fields), right)] if right else []

    def grade(self, turn: Turn, reply: Reply) -> Reply:
        """50.000 is fifty in English, and may be fifty thousand in German."""
        graded, missed = super().grade(turn, reply), []
        assert isinstance(reply.value, tuple)
        for field, text in zip(turn.step.fields, reply.value, strict=True):
            fields.check(field, text, reply.language or ENGLISH)
            if field.name in self._expected and not self._expected[field.name].met(field, text):
                missed.append(field.name)
        return replace(graded, missed=tuple(missed))
