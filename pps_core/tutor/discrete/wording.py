"""What `trace` thinks, in words for a trainer. None of it is for the participant."""

import numpy as np

from pps_core.discrete.task import Task
from pps_core.tutor.discrete.habits import Floats
from pps_core.tutor.discrete.posterior import Posterior

LIKELY, POSSIBLE = 0.5, 0.15
MOST_NAMED = 3
STUCK = "The lesson has stopped, as more of it would not help; they need a trainer."


def description(
    task: Task, posterior: Posterior, held: Floats, answers: int, mastered: bool, fits: bool
) -> str:
    """What the person believes, then anything notable in how they answer and learn."""
    if not fits:
        belief = "No candidate fits this person's answers."
    elif mastered:
        belief = f"This person knows what the robot does, on the evidence of {answers} answers."
    elif held.max() >= LIKELY:
        belief = f"This person probably {_listed(task, held, LIKELY)}."
    elif not answers:
        belief = "Nothing is known yet about what this person believes."
    elif held.max() >= POSSIBLE:
        belief = (
            f"No mistake is certain yet. Perhaps this person {_listed(task, held, POSSIBLE, 'or')}."
        )
    else:
        belief = "No mistake stands out, but the answers do not yet show mastery."
    return " ".join([belief, *_remarks(task, posterior)])


def reason(task: Task, corrected: Floats, strayed: float) -> str:
    """Why a run was chosen, from the (K,) chance that it corrects each mistake, or an own idea."""
    best = corrected.max()
    if strayed > max(best, POSSIBLE):
        return "It shows a place where this person was wrong in a way that no candidate explains."
    if best >= LIKELY:
        return f"It is shown because this person probably {_listed(task, corrected, LIKELY)}."
    if best > 0:
        others = np.count_nonzero(corrected >= best / 10) - 1
        rest = f", or holds one of {others} other mistakes that it also corrects" * bool(others > 1)
        return f"It is shown in case this person {task.descriptions[corrected.argmax()]}{rest}."
    return "It shows what the robot does; there is no mistake to correct."


def foremost(corrected: Floats) -> tuple[int, ...]:
    """The few mistakes that a run is meant for, from the (K,) chance that it corrects each."""
    ranked = np.argsort(-corrected, kind="stable")[:MOST_NAMED]
    return tuple(ranked[corrected[ranked] > corrected.max() / 4].tolist())


def _listed(task: Task, chances: Floats, least: float, joint: str = "and") -> str:
    ranked = np.argsort(-chances, kind="stable")[: np.count_nonzero(chances >= least)]
    named = [f"{task.descriptions[k]} ({min(chances[k], 0.99):.0%})" for k in ranked[:MOST_NAMED]]
    if len(ranked) > MOST_NAMED:
        named.append(f"holds {'some of ' * (joint == 'or')}{len(ranked) - MOST_NAMED} more")
    return f", {joint} ".join(named)


def _remarks(task: Task, posterior: Posterior) -> list[str]:
    style, chances = posterior.habits, posterior.styles
    buttons = np.bincount(style.favourite + 1, chances)[1:]
    remarks = []
    if buttons.max() > 0.8:
        label = task.choices[int(buttons.argmax())].label
        remarks.append(f'They tend to press "{label}" whatever the question.')
    elif (slips := 1 - chances @ style.attention) > 0.4:
        remarks.append(f"About {slips:.0%} of their answers seem to be guesses.")
    if posterior.learning < 0.25:
        remarks.append("Demonstrations do not seem to change their answers.")
    return remarks
