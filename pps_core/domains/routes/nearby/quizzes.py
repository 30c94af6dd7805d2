"""The forms of question that facts are tested by."""

from collections.abc import Callable, Sequence
from string import ascii_uppercase

from pps_core.language import say
from pps_core.scene import Choice, CloseUp, Note, Place, Spot
from pps_core.teachable import Page, Quiz

Draft = Callable[[int], Quiz]  # given its number among a fact's quizzes

NOWHERE, EVERYWHERE = say("At none of them"), say("At all of them")


def worded(page: Page, answers: Sequence[str], why: Page, right: int = 1) -> Draft:
    """The first `right` answers are right."""
    return lambda number: Quiz.rotated(page, answers, right, why, number)


def tapped(
    title: str,
    text: str,
    draw: Callable[[list[Spot]], CloseUp],
    right: Place | None,
    wrong: Sequence[Place],
    why: Page,
) -> Draft:
    """A choice among lettered places, of which one is right, or else none."""

    def quiz(number: int) -> Quiz:
        places = list(wrong)
        index = number % (len(places) + 1) if right else len(places)
        places[index:index] = [right] if right else []
        spots = [Spot(letter, *at) for letter, at in zip(ascii_uppercase, places, strict=False)]
        labels = [*(spot.label for spot in spots), NOWHERE, EVERYWHERE]
        page = Page(title, Note(text), closeup=draw(spots))
        return Quiz(page, tuple(map(Choice, labels)), (index,), why)

    return quiz


def numbered(drafts: Sequence[Draft]) -> tuple[Quiz, ...]:
    """The right choice moves from each to the next, so that no one button passes."""
    quizzes: list[Quiz] = []
    for number, draft in enumerate(drafts):
        beside = {*quizzes[-1].right} if quizzes else set()
        beside |= {*quizzes[0].right} if quizzes and number == len(drafts) - 1 else set()
        tried = [draft(number + more) for more in range(4)]
        quizzes.append(min(tried, key=lambda quiz: len(beside.intersection(quiz.right))))
    return tuple(quizzes)
