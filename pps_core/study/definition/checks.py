"""Attention and comprehension checks, and the last pages to which they lead."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import quote

from pps_core.language import filled, say
from pps_core.study.messages import Step

IN_LINKS = "participant", "study_id", "session_id"  # each in braces
ENDED = say("The study ends here for you.")


@dataclass(frozen=True)
class Check:
    """A rule for those who miss more than `allow` of the questions that name it."""

    allow: int
    screens: bool  # they leave at once; otherwise they go on to the end
    page: Step

    @classmethod
    def read(cls, given: Mapping[str, Any], done: Step) -> "Check":
        """With a code or a link of its own, it has neither of the usual ones."""
        screens = given["then"] == "screen_out"
        page = replace(done, text=ENDED) if screens else done
        if screens or "code" in given or "link" in given:
            page = replace(page, code="", link="")
        own = {key: given[key] for key in ("title", "text", "code", "link") if key in given}
        return cls(given["allow"], screens, replace(page, **own))

    @property
    def status(self) -> str:
        return "screened" if self.screens else "excluded"

    @property
    def rule(self) -> str:
        what = "Screened out" if self.screens else "Excluded"
        return f"{what} on missing {self.allow + 1} or more"


def addressed(page: Step, *ids: str) -> Step:
    """With a person's IDs in its link."""
    values = dict(zip(IN_LINKS, ids, strict=True))
    return replace(page, link=filled(page.link, values, lambda id_: quote(id_, safe="")))
