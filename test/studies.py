"""Study files and participants for tests that drive the engine in process."""

from pps_core.study.definition.loader import load_study
from pps_core.study.messages import Answer, Join


def study_from(folder, text):
    path = folder / "study.yaml"
    path.write_text(text, encoding="utf-8")
    return load_study(path)


def any_value(step, choice=0):
    if step.kind == "question":
        return choice % len(step.choices)
    if step.kind == "route":
        return step.start, step.goal
    if step.kind == "select":
        return ()
    if step.kind == "survey":
        return tuple(field.options[0] if field.options else "21" for field in step.fields)
    if step.kind == "ranking":
        return tuple(objective.label for objective in step.choices)
    return True


def play(engine, participant, choose=any_value, steps=1000, simulated=False):
    """Join or resume, and answer up to `steps` steps. Gives the token and every step seen."""
    token, step = engine.start(Join(participant, "secret", simulated))
    seen = [step]
    while step.kind != "done" and len(seen) <= steps:
        step = engine.answer(token, Answer(step.number, choose(step)))
        seen.append(step)
    return token, seen
