"""The crew page as a CSV file."""

import io
from collections.abc import Iterable

from pps_core.files.cells import clock, table_writer
from pps_core.study.participants.crew import Entry

TIMES = "since", "passed_at", "until", "follow_up_opens", "follow_up_overdue"
COLUMNS = (
    "id",
    "name",
    "team",
    "status",
    "since",
    "version",
    "passed_at",
    "until",
    "why",
    "follow_up_opens",
    "follow_up_overdue",
)


def crew_csv(workers: Iterable[Entry]) -> bytes:
    text = io.StringIO(newline="")
    write = table_writer(text, COLUMNS)
    for worker in workers:
        clocks = {key: clock(time, "seconds") for key in TIMES if (time := vars(worker)[key])}
        write([vars(worker) | clocks | {"id": worker.participant}])
    return text.getvalue().encode("utf-8-sig")
