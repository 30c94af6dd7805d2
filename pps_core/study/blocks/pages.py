"""Blocks of one page: something to read, to agree to or to fill in."""

from pps_core.errors import InputError
from pps_core.files.text import one_of
from pps_core.language import ENGLISH
from pps_core.scene import Frame
from pps_core.study import fields
from pps_core.study.blocks.base import Block, Position, Screen
from pps_core.study.entries import Basis, Reply, Turn
from pps_core.study.schema import NAME, PLACE, STRING, TEXT, keys, list_of
from pps_core.task import Task


class Consent(Block):
    schema = keys("A consent form. Declining erases the session.", ["text"], title=TEXT, text=TEXT)
    needs_consent = True

    def present(self, at: Position, tutor: None) -> Screen:
        return self.page("consent"), Basis(section="consent")


class Notice(Block):
    schema = keys(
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

    def prepare(self) -> None:
        self.states = (self.locate(self.settings["show"]),) if "show" in self.settings else ()
        self.frames = tuple(self.screens.still(state) for state in self.states)
        if media := self.settings.get("media"):
            if self.frames:
                raise InputError("a page has room for `show` or `media`; put one on another")
            self.frames = (Frame(caption=self.settings.get("caption", ""), image=media.address),)
        if policy := self.settings.get("teach"):
            named = {name: k for k, name in enumerate(self.task.names)} | {"robot": self.task.robot}
            if self.task.previous is not None:
                named["previous"] = self.task.previous
            self.teaches = named[one_of("policy", policy, named)]
            if isinstance(self.task, Task):
                self.task.require_runs(self.teaches)

    def present(self, at: Position, tutor: None) -> Screen:
        return self.page("notice", frames=self.frames), Basis(section="notice", states=self.states)


class Survey(Block):
    schema = keys(
        "Questions about the person.",
        ["name", "fields"],
        name=NAME,
        title=TEXT,
        text=TEXT,
        fields=list_of(fields.SCHEMA, 50),
    )

    def prepare(self) -> None:
        self.fields = tuple(f for given in self.settings["fields"] for f in fields.read(given))
        if len({field.name for field in self.fields}) < len(self.fields):
            raise InputError("two fields have the same name; rename one")

    def present(self, at: Position, tutor: None) -> Screen:
        return self.page("survey", fields=self.fields), Basis(section=self.settings["name"])

    def grade(self, turn: Turn, reply: Reply) -> Reply:
        """50.000 is fifty in English, and may be fifty thousand in German."""
        graded = super().grade(turn, reply)
        assert isinstance(reply.value, tuple)
        for field, text in zip(turn.step.fields, reply.value, strict=True):
            fields.check(field, text, reply.language or ENGLISH)
        return graded
