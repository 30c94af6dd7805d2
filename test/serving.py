"""The real `pps serve` as a process, and plain HTTP clients for it or for the ROS nodes."""

import json
import os
import random
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from pps_core.web.bots import random_value

PPS = [sys.executable, "-m", "pps_core.cli"]
ENVIRONMENT = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
TIMEOUT = 120


def pps(*arguments, cwd=None):
    """Run a `pps` command to its end."""
    command = [*PPS, *map(str, arguments)]
    return subprocess.run(
        command, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True, timeout=TIMEOUT
    )


def wait_until(condition, what="the condition above", timeout=TIMEOUT):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.02)
    return result


def assert_one_line(result, *mentions):
    """A command failed, and said why in one line."""
    assert result.returncode == 1, result
    [line] = result.stderr.splitlines()
    assert all(mention in line for mention in mentions), line


def assert_refused(reply, status, mention=""):
    assert reply.status == status, reply.body
    assert list(reply.json) == ["error"]
    assert mention in reply.json["error"]
    assert "\n" not in reply.json["error"]


@dataclass(frozen=True)
class Reply:
    status: int
    headers: object
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    def ok(self):
        assert self.status == 200, (self.status, self.body)
        return self.json


def call(url, route, body=None, token=None):
    """GET, or POST a body: bytes as they are, and anything else as JSON."""
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    if body is not None:
        headers["Content-Type"] = "application/json"
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
    connection = HTTPConnection(urlsplit(url).netloc, timeout=TIMEOUT)
    try:
        connection.request("GET" if body is None else "POST", route, body, headers)
        response = connection.getresponse()
        return Reply(response.status, response.headers, response.read())
    finally:
        connection.close()


class Person:
    """A participant who is not marked as simulated, driven one step at a time."""

    def __init__(self, url, participant, key=None, **join):
        self.url, self.participant = url, participant
        self.join = {"participant": participant, "key": key or os.urandom(16).hex(), **join}
        session = call(url, "/api/sessions", self.join).ok()
        self.token, self.step = session["token"], session["step"]
        self.confirmed = {}
        self.rng = random.Random(participant)

    def current(self):
        return call(self.url, "/api/step", token=self.token)

    def send(self, number, value):
        return call(self.url, "/api/answers", {"number": number, "value": value}, self.token)

    def answer(self, value=None):
        """Answer the current step, by default at random."""
        number = self.step["number"]
        value = random_value(self.step, self.rng) if value is None else value
        self.step = self.send(number, value).ok()
        self.confirmed[number] = value
        return self.step

    def advance(self, kind="done"):
        """Answer at random up to the next step of this kind."""
        while self.step["kind"] != kind:
            self.answer()
        return self.step


class Console:
    """The console's routes, given the link that was printed."""

    def __init__(self, link):
        self.link = link
        self.url, self.token = link.split("#")

    def call(self, route, body=None):
        return call(self.url, route, body, self.token)

    def act(self, action, participant, **fields):
        """beliefs, release, mark, skip or withdraw."""
        return self.call(f"/api/{action}", {"participant": participant, **fields}).ok()

    def members(self):
        return {m["participant"]: m for m in self.call("/api/overview").ok()["members"]}


class Server:
    """`pps serve` on a free port. After `kill` or `stop`, `start` takes the same port and data."""

    def __init__(self, folder: Path, study="quick", *options):
        folder.mkdir(parents=True, exist_ok=True)
        self.data, self.log = folder / "data", folder / "serve.log"
        self.study, self.options = study, options
        self.port = 0
        self.process = None

    def start(self):
        arguments = [self.study, "--port", self.port, "--data", self.data, *self.options]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*PPS, "serve", *map(str, arguments)],
                env=ENVIRONMENT,
                stdout=log,
                stderr=subprocess.STDOUT,
            )
        wait_until(lambda: "Ctrl-C" in self.output or self.process.poll() is not None, "pps serve")
        assert self.process.poll() is None, self.output
        self.url = re.search(r"Study: +(\S+)", self.output)[1]
        self.port = urlsplit(self.url).port
        self.console = Console(re.search(r"Console: +(\S+)", self.output)[1])
        return self

    @property
    def output(self):
        return self.log.read_text()

    def call(self, route, body=None, token=None):
        return call(self.url, route, body, token)

    def join(self, participant, key=None, **join):
        return Person(self.url, participant, key, **join)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait(TIMEOUT)

    def stop(self):
        self.process.terminate()
        return self.process.wait(TIMEOUT)
