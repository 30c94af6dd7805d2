"""The kinds of simulated person who take a training, whatever its task."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Traits:
    """How a person believes, answers and learns."""

    mistakes: tuple[int, int] = (0, 0)  # the fewest and the most that they begin with
    learning: float = 0.9  # the chance of dropping a mistake when it is corrected
    lapse: float = 0.05  # the share of answers given with the rules forgotten, or at random
    lasts: int = 0  # they are right for this many answers after a correction, and then wrong again
    tosses: bool = False  # a coin says for each answer whether they go by their mistake
    copies: float = 0  # they repeat what was shown: a route this many metres from a trip's ends
    parrots: bool = False  # they name every rule rightly, and draw by their mistake
    admits: bool = False  # they say "Not sure" where their mistake would make them wrong
    unforeseen: bool = False  # their mistake is none of those that the tutor looks for at first
    # Only on a route task:
    eye: float = 0.05  # the standard deviation of perceived cost
    wobble: float = 0.1  # metres, likewise
    lapse_by_zone: bool = False  # each zone is forgotten by itself, with the chance `lapse`
    avoids: bool = False  # they think that the robot keeps out of every zone
    straight: bool = False  # they draw straight lines, though they know the rules' names
    detours: bool = False  # they name every rule, and think that the robot goes round slow zones


KINDS = {
    "already_right": Traits(),
    "one_mistake": Traits((1, 1)),
    "several_mistakes": Traits((2, 3)),
    "slow": Traits((1, 3), learning=0.4),
    "never_learns": Traits((1, 1), learning=0),
    "never_learns_two": Traits((2, 2), learning=0),
    "never_learns_own_idea": Traits((1, 1), learning=0, unforeseen=True),
    **{f"fades_after_{n}": Traits((1, 1), learning=0, lasts=n) for n in (2, 4, 6, 10)},
    "fades_and_admits": Traits((1, 1), learning=0, lasts=6, admits=True),
    "copies": Traits((1, 1), learning=0, copies=1.0),
    "tosses_a_coin": Traits((1, 1), learning=0, tosses=True),
    "guesses": Traits(lapse=1),
}
ON_ROUTES = {
    "parrots": Traits((1, 1), learning=0, copies=3.0, parrots=True),
    "avoids_every_zone": Traits(learning=0, avoids=True),
    "straight_lines": Traits(learning=0, straight=True),
    "clumsy": Traits(eye=0.12, wobble=0.2, lapse=0.1),
    "detours_round_slow": Traits(detours=True),
    "never_learns_slow": Traits(learning=0, detours=True),
    "never_learns_forgetful": Traits((1, 1), learning=0, lapse_by_zone=True),
}
