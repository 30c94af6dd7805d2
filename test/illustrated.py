"""A study with a picture, a video and a recorded agent, for the tests of each way of serving."""

import random
import shutil
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from PIL import Image

AISLE = Path(__file__).parents[1] / "examples/aisle"
VIDEO = random.Random(0).randbytes(700_000)  # a stand-in of several pieces, which does not play
STUDY = """
horizon: 3
tasks: {agent: task.yaml}
steps:
  - notice: {title: The aisle, media: plans/Aisle.PNG, caption: Seen from above}
  - notice: {media: tour.mp4}
  - demonstrations: {task: agent, count: 1}
  - test: {task: agent, questions: [{show: {held_out: 1}}]}
"""


def illustrated(parent):
    folder = shutil.copytree(AISLE, parent / "illustrated")
    (folder / "plans").mkdir()
    Image.new("RGB", (300, 200), "teal").save(folder / "plans/Aisle.PNG", "PNG")
    (folder / "tour.mp4").write_bytes(VIDEO)
    (folder / "study.yaml").write_text(STUDY)
    return folder / "study.yaml"


def fetch(url, address, **headers):
    connection = HTTPConnection(urlsplit(url).netloc, timeout=60)
    try:
        connection.request("GET", f"/{address}", headers=headers)
        response = connection.getresponse()
        return response.status, response.headers, response.read()
    finally:
        connection.close()


def assert_media_arrive(url, person, study):
    """Takes `person` through the study."""
    status, headers, body = fetch(url, person.step["frames"][0]["image"])
    assert (status, headers["Content-Type"]) == (200, "image/png")
    assert body == (study.parent / "plans/Aisle.PNG").read_bytes()
    video = person.answer()["frames"][0]["image"]
    assert fetch(url, video)[2] == VIDEO
    for wanted, part in ("0-1", VIDEO[:2]), ("5-600000", VIDEO[5:600_001]), ("-7", VIDEO[-7:]):
        assert fetch(url, video, Range=f"bytes={wanted}")[::2] == (206, part)
    assert fetch(url, video, Range="bytes=700000-")[0] == 416
    for missing in f"media/{'0' * 24}.png", "media/task.yaml", "media/..%2Fstudy.sqlite":
        assert fetch(url, missing)[0] == 404
    [frame] = person.advance("question")["frames"]
    assert frame["seconds"] == 0.25 * len(frame["clip"]) > 0
    assert {fetch(url, each)[2][8:12] for each in (*frame["clip"], frame["image"])} == {b"WEBP"}
