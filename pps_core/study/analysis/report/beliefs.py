"""What a person believes at the end: their tutor's estimate, if their own answers bear it out.

A method names its likeliest candidate however badly that fits, and some count a demonstration as
learnt. So each candidate is also weighed against guessing, in the same way for every method.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from pps_core.study.analysis import measures
from pps_core.study.records import Assessment, Turn

LAPSE = 0.15  # the share of answers in which a person departs from what they believe
CONVINCING = 3.0  # times likelier than by guessing
RECENT = 20  # answers
NONE_FITS = "answers as no candidate would"
UNSETTLED = "gave answers that do not bear out the method’s estimate"  # noqa: RUF001
TIED = "is as likely to hold any of several candidates"


def belief(turns: Sequence[Turn], last: Assessment, descriptions: Mapping[str, str]) -> str:
    """Completes "The participant ...". `turns` are on one task, whose candidates are described."""
    if not last.fits:
        return NONE_FITS
    names, most = list(descriptions), max(last.belief.values())
    name, *others = (name for name, chance in last.belief.items() if chance == most)
    asked = [turn for turn in turns if _is_evidence(turn, last.taught)][-RECENT:]
    if asked and all(turn.basis.dissent is not None for turn in asked):
        odds = _odds(asked, np.array([_agreeing(turn, len(names)) for turn in asked]))
        named = odds[names.index(name)]
        if max(named, odds.mean()) < 1:
            return NONE_FITS
        if named < CONVINCING and not others:
            return UNSETTLED
    elif name == last.taught and not others:  # only what the taught policy would answer is known
        right = np.array([[bool(turn.reply and turn.reply.score)] for turn in asked])
        if not asked or _odds(asked, right)[0] < CONVINCING:
            return UNSETTLED
    if others:
        return TIED
    return descriptions.get(name, name) + " (the taught policy)" * (name == last.taught)


def _is_evidence(turn: Turn, taught: str) -> bool:
    basis = turn.basis
    return bool(turn.reply) and basis.section in ("quiz", "action") and basis.taught == taught


def _agreeing(turn: Turn, candidates: int) -> NDArray[np.bool_]:
    """(K,): whether each candidate would give the person's answer."""
    assert turn.reply
    agrees = np.full(candidates, turn.reply.score == 1)
    for candidate, choice in turn.basis.dissent or ():
        agrees[candidate] = choice == turn.reply.value or (
            choice in turn.basis.as_good and turn.reply.score == 1
        )
    return agrees


def _odds(asked: Sequence[Turn], agrees: NDArray[np.bool_]) -> NDArray[np.float64]:
    """(K,): how much likelier the answers are from each candidate than from guessing.

    People learn, so it is the mean over every answer from which the belief may date.
    """
    chance = np.array([[measures.chance(turn)] for turn in asked])
    given = 1 - LAPSE + LAPSE * chance
    ratios = np.where(agrees, given / chance, LAPSE)
    return np.cumprod(ratios[::-1], axis=0).mean(axis=0)
