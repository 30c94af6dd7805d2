"""Who may begin or resume, and under which ID: by the study's list, or by a worker's card."""

import re
import unicodedata
from dataclasses import replace
from hashlib import sha256

from pps_core.errors import Cause, Refusal
from pps_core.language import say
from pps_core.study.definition.study import Study
from pps_core.study.messages import MAX_ID, MAX_KEY, Join
from pps_core.study.storage.identities import folded, is_among, is_pilot
from pps_core.study.storage.writer import Writer

NO_CARD = say(
    "scan your card, or type its ID and code; if it is lost, ask your trainer for a new one"
)


def tidy(name: str) -> str:
    """An ID as it is stored, or a refusal."""
    name = unicodedata.normalize("NFC", name.strip())
    broken = any(unicodedata.category(letter) == "Cc" for letter in name)
    if broken or len(name) > MAX_ID or not folded(name):
        raise Refusal(
            Cause.INVALID, say("type an ID of 1 to {most} characters, on one line", most=MAX_ID)
        )
    return name


def is_repeat(name: str, participant: str) -> bool:
    """Whether a session is a later one of this Prolific ID, or a second record of this worker."""
    return bool(re.fullmatch(re.escape(participant) + r"~[0-9a-f]{8}", name))


def repeated(join: Join) -> Join:
    """A Prolific ID that comes with a new session ID, as in a second preview, gets its own name."""
    visit = sha256(f"{join.study_id}:{join.session_id}".encode(errors="replace")).hexdigest()
    return replace(join, participant=f"{join.participant}~{visit[:8]}")


class Admission:
    def __init__(self, study: Study, log: Writer) -> None:
        self._log, self._pilots = log, study.pilot_prefix
        self._by_link = study.welcome.login == "prolific"
        self._admitted = {folded(name): tidy(name) for name in study.admit}

    def role(self, join: Join) -> str:
        if join.simulated:
            return "bot"
        listed = self._log.worker(join.participant)  # then their name may begin with anything
        pilot = is_pilot(join.participant, self._pilots, self._log.latest.training)
        return "pilot" if pilot and not listed else "participant"

    def repeats(self, join: Join, key: str) -> bool:
        """Whether an admitted request is for a later session of its ID, and not for the first."""
        log, first = self._log, self._log.session_of(join.participant)
        if not (self._by_link and join.session_id) or log.latest.training:
            return False
        if log.session_of(repeated(join).participant):
            return True
        if not first or log.session_opened_by(key) == first or log.is_released(first):
            return False
        return log.ids(first)[1:] != (join.study_id, join.session_id)

    def admit(self, join: Join) -> tuple[Join, bool]:
        """The request with its ID as it is stored, and whether its key is that worker's card."""
        name = tidy(join.participant)
        if not join.key or max(map(len, (join.key, join.study_id, join.session_id))) > MAX_KEY:
            raise Refusal(Cause.INVALID, f"send a key; it and the link's IDs hold up to {MAX_KEY}")
        if worker := self._log.worker(name):
            card = re.sub(r"[\s-]", "", join.key).upper()
            if not is_among(card, worker.cards):
                raise Refusal(Cause.NOT_ADMITTED, NO_CARD)
            return replace(join, participant=worker.participant, key=card), True
        if self._log.needs_cards():  # of pilots and bots too, since a lesson shows its answers
            raise Refusal(Cause.NOT_ADMITTED, NO_CARD)
        if self._admitted and folded(name) not in self._admitted:
            raise Refusal(Cause.NOT_ADMITTED, say("this ID is not on the study's list; check it"))
        stored = self._log.roster.spelling(name)
        return replace(join, participant=stored or self._admitted.get(folded(name), name)), False
