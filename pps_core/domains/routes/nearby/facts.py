"""What a worker must know near the robot, each with its quizzes.

A lesson takes a fact's quizzes in turn, and needs at least two right in a row. So they are in an
order in which a common wrong belief fails one of every two neighbours.
"""

import math
from collections.abc import Iterator
from functools import partial

from pps_core.domains.routes.nearby import closeups, geometry
from pps_core.domains.routes.nearby.closeups import (
    CLEAR,
    DOING,
    WALKING,
    closeup,
    moving,
    stepping_in,
)
from pps_core.domains.routes.nearby.conduct import Conduct
from pps_core.domains.routes.nearby.encounters import NOTHING, SLOW, STOP, Encounter
from pps_core.domains.routes.nearby.quizzes import Draft, numbered, tapped, worded
from pps_core.language import joined, listed, say
from pps_core.scene import PERSON_RADIUS, CloseUp, Moment, Note, Place
from pps_core.teachable import Fact, Page

ANSWERS = {
    STOP: say("It stops"),
    SLOW: say("It slows down, but keeps moving"),
    NOTHING: say("Do not count on it to slow or stop"),
}
WITHIN = {
    ("forwards", STOP): say("It stops if you are within {metres} m ahead of it."),
    ("forwards", SLOW): say("It slows down if you are within {metres} m ahead of it."),
    ("backwards", STOP): say("Reversing, it stops if you are within {metres} m behind it."),
    ("backwards", SLOW): say("Reversing, it slows down if you are within {metres} m behind it."),
    ("turning", STOP): say("Turning, it stops if you are within {metres} m ahead of it."),
    ("turning", SLOW): say("Turning, it slows down if you are within {metres} m ahead of it."),
}
HEADINGS = {
    "forwards": say("Driving forwards"),
    "backwards": say("Reversing"),
    "turning": say("Turning"),
    "stuck": say("When it is stuck"),
}
STEP, SAFE = say("You step to this place."), say("Where is it safe to stand?")
WHAT = say("What does it do at once?")
GUARDED = say("Do not count on it to stop.")


def conduct_facts(conduct: Conduct) -> Iterator[Fact]:
    ahead, behind = (Encounter.of(conduct, motion) for motion in ("forwards", "backwards"))
    yield _forwards(ahead)
    if behind.velocity[0]:
        yield _backwards(behind)
    if ahead.reacts:
        yield _sensors(ahead)
    yield _turning(Encounter.of(conduct, "turning"))
    yield _stuck(conduct)
    if conduct.speeds.known:
        yield _speed(conduct)
    yield _blocked(conduct)
    if conduct.docking:
        yield _docks(conduct)


def _page(title: str, text: str, scene: CloseUp) -> Page:
    return Page(title, Note(text), closeup=scene)


def _up(metres: float) -> float:
    return math.ceil(round(10 * metres, 3)) / 10


def _answers(outcome: str) -> list[str]:
    return [ANSWERS[outcome], *(words for key, words in ANSWERS.items() if key != outcome)]


def _reactions(encounter: Encounter, otherwise: str) -> str:
    said = [say(WITHIN[encounter.motion, o], metres=m) for o, m in encounter.reaches.items()]
    rest = GUARDED
    if STOP in encounter.reaches:
        said.insert(1, say("Braking takes {metres} m of that.", metres=_up(encounter.stopping)))
        rest = say("Anywhere else, do not count on it.")
    return joined(" ", [*said, rest]) if said else otherwise


def _met(encounter: Encounter, truth: str) -> tuple[list[Draft], list[Draft]]:
    """Quizzes that fail someone who expects it always to stop, and any that do not."""
    places = {o: encounter.places(o) for o in (*encounter.reaches, NOTHING)}
    title, doing = HEADINGS[encounter.motion], DOING[encounter.motion]
    draw = partial(moving, encounter, None)

    def why(outcome: str, index: int = 0) -> Page:
        return _page(title, truth, stepping_in(encounter, places[outcome][index], outcome))

    def asked(outcome: str, index: int = 0) -> Draft:
        text = joined(" ", [doing, STEP])
        page = _page(WHAT, text, moving(encounter, places[outcome][index]))
        return worded(page, _answers(outcome), why(outcome, index))

    def apart(right: Place | None, *outcomes: str) -> list[Place]:
        kept = [right] if right else []
        for index, outcome in [(n, o) for n in range(3) for o in outcomes if places.get(o, [])[n:]]:
            if all(math.dist(places[outcome][index], at) > 2.2 * PERSON_RADIUS for at in kept):
                kept.append(places[outcome][index])
        return kept[bool(right) : 3]

    stop, unseen = next(iter(places.get(STOP, [])), None), places[NOTHING][0]
    question = say("Where can you count on it to stop for you?")
    others, shown = apart(stop, SLOW, NOTHING), why(next(iter(places)))
    hard = [asked(NOTHING), tapped(question, doing, draw, stop, others, shown)]
    hard.append(asked(SLOW) if SLOW in places else asked(NOTHING, -1))
    if noticed := apart(unseen, STOP, SLOW):
        question = say("Where might it not react to you at all?")
        hard.append(tapped(question, doing, draw, unseen, noticed, why(NOTHING)))
    return hard, [asked(STOP)] if stop else []


def _forwards(encounter: Encounter) -> Fact:
    unguarded = say("Nothing makes sure that it slows down or stops for you. Do not count on it.")
    truth = _reactions(encounter, unguarded)
    hard, easy = _met(encounter, truth)
    mistake = "is wrong about where the robot stops or slows for a person"
    quizzes = numbered([hard[0], *easy, *hard[1:]])
    return Fact("near: forwards", truth, mistake, quizzes, encounter.basis)


def _backwards(encounter: Encounter) -> Fact:
    title, conduct = HEADINGS["backwards"], encounter.conduct
    freely = conduct.speeds.backwards > 0
    when = say("It may reverse at any time.") if freely else say("It reverses when it is stuck.")
    blind = say("Do not count on it to see you behind it.")
    truth = joined(" ", [when, _reactions(encounter, blind)])
    hard, easy = _met(encounter, truth)
    outcome = next(iter(encounter.reaches), NOTHING)
    shown = stepping_in(encounter, encounter.places(outcome)[0], outcome)
    times = [say("At any time"), say("Only when it is stuck"), say("Never")]
    answers = times if freely else [say("When it is stuck"), say("Never")]
    page = _page(say("When may it reverse?"), "", closeup(conduct))
    ever = worded(page, answers, _page(title, truth, shown))
    behind = [*hard[:2], *easy, *hard[2:]] if encounter.reacts else hard[:2]
    quizzes = numbered([draft for where in behind for draft in (where, ever)])
    mistake = "thinks the robot never reverses, or counts on it to see behind it"
    basis = repr((freely, encounter.velocity, encounter.reacts and encounter.basis))
    return Fact("near: backwards", truth, mistake, quizzes, basis)


def _sensors(encounter: Encounter) -> Fact:
    conduct, timeout = encounter.conduct, encounter.conduct.monitor.timeout
    fails = say("If its sensor fails, it may drive on.")
    if timeout:
        fails = say("If its sensor falls silent, it stops after {seconds} s.", seconds=timeout)
    truth = joined(" ", [say("It may miss one leg, or anything thin or low."), fails])
    title, doing, scene = say("What it may miss"), DOING["forwards"], moving(encounter)
    place = encounter.places(next(iter(encounter.reaches)))[0]
    blind = Encounter(conduct, encounter.motion, encounter.velocity, ())
    missed = _page(title, truth, stepping_in(blind, place, NOTHING))
    thin = [
        worded(_page(WHAT, joined(" ", [doing, text]), scene), _answers(NOTHING), missed)
        for text in (say("You put one foot in its way."), say("A broom lies in its way."))
    ]
    answers = [
        say("It may drive on to its goal"),
        say("It soon stops"),
        say("It goes back to its start"),
    ]
    page = _page(say("What does it do?"), say("Its sensor falls silent."), scene)
    why = _page(title, truth, closeups.falling_silent(conduct)) if timeout else missed
    silent = worded(page, [*answers[1::-1], answers[2]] if timeout else answers, why)
    quizzes = numbered([thin[0], silent, thin[1], silent])
    basis = repr((timeout, sorted({guard.needed for guard in encounter.guards})))
    return Fact("near: sensors", truth, "counts on the robot to sense everything", quizzes, basis)


def _turning(encounter: Encounter) -> Fact:
    conduct, doing = encounter.conduct, DOING["turning"]
    swept = say(
        "Turning on the spot, it sweeps a circle {metres} m across. Stand well outside that.",
        metres=_up(2 * conduct.sweep),
    )
    guarded = conduct.sees_all_round and encounter.reacts  # or its corners swing unwatched
    truth = joined(" ", [swept, _reactions(encounter, GUARDED) if guarded else GUARDED])
    # As near as a person can stand, which is in the sweep of all but a round robot.
    beside = 0.0, round(conduct.side + PERSON_RADIUS + 0.02, 3)
    behind = round(conduct.rear - PERSON_RADIUS - 0.02, 3), 0.0
    far = geometry.circle(conduct.sweep + PERSON_RADIUS + CLEAR, 8)
    why = _page(HEADINGS["turning"], truth, stepping_in(encounter, beside, NOTHING))
    draw = partial(moving, encounter, None)
    safe = [tapped(SAFE, doing, draw, at, [beside, behind], why) for at in (far[0], far[3])]
    question = say("Can you count on it to stop before it touches you?")
    page = _page(question, joined(" ", [doing, STEP]), moving(encounter, beside))
    sure = worded(page, [say("No"), say("Yes")], why)
    hard, easy = _met(encounter, truth) if guarded else ([sure], [])
    quizzes = numbered([safe[0], sure, *easy, safe[1], *hard])
    mistake = "stands too near the robot when it turns"
    basis = encounter.basis if guarded else repr(conduct.body)
    return Fact("near: turning", truth, mistake, quizzes, basis)


def _stuck(conduct: Conduct) -> Fact:
    title, reach = HEADINGS["stuck"], closeups.reach(conduct)
    verbs = {
        "Spin": say("spin on the spot"),
        "BackUp": say("back up"),
        "DriveOnHeading": say("drive straight ahead"),
    }
    moves = [verbs[kind] for kind in dict.fromkeys(move.kind for move in conduct.tries(*verbs))]
    said = [say("A robot that has stopped starts again with no warning.")]
    still = say("It stays still until someone starts it again")
    ahead = round(conduct.front + 0.5, 3), 0.0
    held = closeup(conduct, [Moment(0.0, person=ahead)])
    if moves:
        said.append(say("When it is stuck it may {moves}.", moves=listed(moves)))
        if conduct.patience:
            soon = say("That may come within seconds, or after about {seconds} s.")
            said.append(say(soon, seconds=round(conduct.patience)))
        keep = _up(reach - min(conduct.side, conduct.front, -conduct.rear) + CLEAR)
        said.append(say("Keep {metres} m away from it.", metres=keep))
    truth = joined(" ", said)
    answers = [say("It may drive off at once"), still, say("It waits a good while first")]
    text = say("It has stopped for you, and you step aside.")
    why = _page(title, truth, closeups.restarting(conduct))
    drafts = [worded(_page(say("What may it do next?"), text, held), answers, why)] * 2
    if moves:
        why, text = _page(title, truth, closeups.stuck(conduct)), say("It is stuck.")
        answers = [say("It may {moves}", moves=listed(moves)), still]
        answers += [say("It may spin, but it never backs up")] * bool(conduct.tries("BackUp"))
        answers += [say("It only ever drives on along its route")] * (len(answers) < 3)
        coming = worded(_page(say("What may it do next?"), text, held), answers, why)
        near = [
            (round(conduct.rear - PERSON_RADIUS - 0.05, 3), 0.0),
            (0.0, round(-conduct.side - PERSON_RADIUS - 0.02, 3)),
        ]
        draw = partial(closeup, conduct, [Moment(0.0)], ())
        far = geometry.circle(reach + PERSON_RADIUS + 2 * CLEAR, 12)[1]
        safe = tapped(SAFE, text, draw, far, near, why)
        drafts = [coming, safe, coming, drafts[0]]
    mistake = "thinks a robot that has stopped stays still, or never reverses"
    basis = repr((conduct.recoveries, round(reach, 2)))
    return Fact("near: stuck", truth, mistake, numbered(drafts), basis)


def _speed(conduct: Conduct) -> Fact:
    speed = conduct.speeds.forwards
    metres, encounter = _up(conduct.speeds.stopping(speed)), Encounter.of(conduct, "forwards")
    paces = {  # by their share of a walking pace, with room for people who differ
        (0.0, 0.8): (say("Slower than you walk"), say("It is slower than you walk.")),
        (0.6, 1.4): (say("About as fast as you walk"), say("It is about as fast as you walk.")),
        (1.2, 1e9): (say("Faster than you walk"), say("It is faster than you walk.")),
    }
    share = speed / WALKING
    ranked = sorted(paces, key=lambda span: max(span[0] - share, share - span[1]))
    fits = sum(low <= share <= high for low, high in ranked)
    needs = say(
        "It drives at up to {speed} m/s, and needs about {metres} m to stop, or more with a load.",
        speed=round(speed, 2),
        metres=metres,
    )
    truth = joined(" ", [paces[ranked[0]][1], needs])
    why = _page(say("Its speed"), truth, closeups.racing(conduct))
    scene = moving(encounter)
    page = _page(say("How fast is it, at full speed?"), "", scene)
    fast = worded(page, [paces[span][0] for span in ranked], why, fits)
    page = _page(say("How far does it need to stop?"), say("It is at full speed."), scene)
    answers = [
        say("About {metres} m, or more", metres=metres),
        say("It stops on the spot"),
        say("Never more than {metres} m", metres=round(metres / 2, 2)),
    ]
    far = worded(page, answers, why)
    mistake = "is wrong about how fast the robot is, or how far it needs to stop"
    basis = repr((speed, conduct.speeds.braking))
    return Fact("near: speed", truth, mistake, numbered([fast, far, fast, far]), basis)


def _blocked(conduct: Conduct) -> Fact:
    truth = {
        True: say(
            "If its aisle is blocked it turns to go another way, and may turn back. Expect it in"
            " any aisle."
        ),
        False: say("If its aisle is blocked it plans no way round. It gets stuck, or gives up."),
        None: say("If its aisle is blocked it may wait or go another way. Count on neither."),
    }[conduct.reroutes]
    why = _page(say("A blocked aisle"), truth, closeups.blocked(conduct, playing=True))
    text, scene = say("A pallet blocks its aisle."), closeups.blocked(conduct, playing=False)
    ways = [say("It may take the next aisle"), say("It keeps to its own aisle")]
    ways = ways[::-1] if conduct.reroutes is False else ways
    what = worded(
        _page(say("What does it do?"), text, scene), [*ways, say("It pushes the pallet away")], why
    )
    drafts = [what] * 2
    if conduct.reroutes is not False:
        page = _page(say("May it come to where you are?"), text, scene)
        drafts[1] = worded(page, [say("Yes"), say("No")], why)
    mistake = "is wrong about what the robot does at a blocked aisle"
    return Fact("near: blocked aisle", truth, mistake, numbered(drafts), repr(conduct.reroutes))


def _docks(conduct: Conduct) -> Fact:
    assert conduct.docking
    truth = say(
        "When it docks or leaves its dock, it drives close and checks less for what is in its way."
        " Keep {metres} m before the dock clear.",
        metres=_up(closeups.dock_gap(conduct) + 2 * conduct.sweep + 0.2),
    )
    lead = -conduct.rear if conduct.docking.backwards else conduct.front
    between = round(lead + closeups.dock_gap(conduct) - PERSON_RADIUS - 0.05, 3), 0.0
    beside = 0.0, round(conduct.side + PERSON_RADIUS + 0.02, 3)
    far = between[0], round(conduct.sweep + 0.2 + PERSON_RADIUS + CLEAR, 3)
    why = _page(say("Its dock"), truth, closeups.docking(conduct, far, playing=True))
    doing = say("It is docking.")
    text = joined(" ", [doing, STEP])
    what = worded(_page(WHAT, text, closeups.docking(conduct, between)), _answers(NOTHING), why)
    draw = partial(closeups.docking, conduct, None)
    safe = tapped(SAFE, doing, draw, far, [between, beside], why)
    mistake = "counts on the robot to stop while it docks"
    quizzes = numbered([what, safe, what, safe])
    return Fact("near: docks", truth, mistake, quizzes, repr((conduct.docking, conduct.body)))
