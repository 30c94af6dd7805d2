"""The robot drives a route, beside the one that the person drew."""

from dataclasses import replace

import numpy as np

from pps_core.scene import Note
from pps_core.study.records import Basis, Reply, Turn
from pps_core.study.steps.demonstration import WATCH, DemonstrationStep
from pps_core.study.steps.kind import Context, Screen, noted
from pps_core.study.steps.route import trip_step
from pps_core.tutor import Tutor
from pps_core.tutor.routes import Correction, Trip


class CorrectionStep(DemonstrationStep):
    event = Correction

    def made(self, turn: Turn) -> bool:
        return bool(turn.step.route)

    def screen(self, event: Correction, context: Context) -> Screen:
        task, trip = context.task, Trip(event.route[0], event.route[-1], event.obstacles)
        paces = task.site.paces(np.array(event.route))
        step = trip_step(task, self.name, context.settings.get("watch", WATCH), trip)
        step = replace(step, route=event.route, paces=tuple(paces.tolist()))
        if context.training:
            zones = task.zones_of(event.corrects)
            zones += [
                zone for zone in task.site.zones if zone.rule == event.rule and zone not in zones
            ]
            window = task.window(trip.start, trip.goal, trip.obstacles, event.drawn, zones)
            note = Note(event.text, tuple(zone.mark() for zone in zones), window)
            step = replace(noted(step, note), drawn=event.drawn, rule=event.rule)
        corrects = tuple(task.names[k] for k in event.corrects)
        return step, Basis(section=context.section, corrects=corrects, reason=event.reason)

    def absorb(self, tutor: Tutor, turn: Turn, reply: Reply) -> None:
        corrects = tuple(tutor.task.numbered(turn.basis.corrects))
        tutor.show(Correction(turn.step.route, corrects, rule=turn.step.rule))
