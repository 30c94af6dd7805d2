"""The system's Firefox and WebKit, driven by WebDriver's commands.

Playwright drives only its own builds of these, and Debian has no geckodriver. So Firefox takes the
commands over its Marionette socket, and WebKit over HTTP.
"""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess

from serving import TIMEOUT, call, wait_until

# Each command's name in Marionette, and its route in WebDriver.
ROUTES = {
    "SetWindowRect": "window/rect",
    "Navigate": "url",
    "ExecuteScript": "execute/sync",
    "PerformActions": "actions",
}
PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True}  # a free port; no other host


class Browser:
    """`send(command, body)` carries one of ROUTES, and gives its value."""

    def __init__(self, send):
        self.send = send
        send("SetWindowRect", {"width": 1024, "height": 850})

    def open(self, url):
        self.send("Navigate", {"url": url})

    def run(self, script):
        return self.send("ExecuteScript", {"script": script, "args": []})

    def _act(self, kind, actions):
        self.send("PerformActions", {"actions": [{"type": kind, "id": kind, "actions": actions}]})

    def drag(self, pixels):
        first, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in pixels)
        down, up = ({"type": f"pointer{way}", "button": 0} for way in ("Down", "Up"))
        self._act("pointer", [first, down, *rest, up])

    def type(self, text):
        ways = "keyDown", "keyUp"
        self._act("key", [{"type": way, "value": key} for key in text for way in ways])


def _program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, f"no {names[0]} on PATH: run `make system`"
    return path


@contextlib.contextmanager
def _running(command, folder, **environment):
    """A program and its children, which keep their files in `folder` and end with the block."""
    environment = {**os.environ, "HOME": str(folder), "TMPDIR": str(folder), **environment}
    with subprocess.Popen(command, env=environment, start_new_session=True) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)


@contextlib.contextmanager
def firefox(folder):
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in PREFERENCES.items())
    (folder / "user.js").write_text("".join(lines))
    program, announced = _program("firefox-esr", "firefox"), folder / "MarionetteActivePort"
    with _running([program, "--headless", "--marionette", "--profile", folder], folder):
        port = wait_until(lambda: announced.exists() and announced.read_text(), "Firefox")
        with socket.create_connection(("127.0.0.1", int(port)), TIMEOUT) as link:
            stream = link.makefile("rb")

            def receive():
                length = b"".join(iter(lambda: stream.read(1) or b":", b":"))
                return json.loads(stream.read(int(length)))

            def send(command, body):
                message = json.dumps([0, 1, f"WebDriver:{command}", body]).encode()
                link.sendall(b"%d:%s" % (len(message), message))
                _, _, error, result = receive()
                assert not error, error
                return result.get("value")

            receive()  # its greeting
            send("NewSession", {})
            yield Browser(send)


@contextlib.contextmanager
def webkit(folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    command = [_program("xvfb-run"), "-a", _program("WebKitWebDriver"), f"--port={port}"]
    # Without a GPU, WebKit's compositor would draw every frame in a software OpenGL.
    with _running(command, folder, WEBKIT_DISABLE_COMPOSITING_MODE="1"):
        wait_until(listens, "WebKitWebDriver")
        url = f"http://127.0.0.1:{port}"
        session = call(url, "/session", {"capabilities": {}}).ok()["value"]["sessionId"]
        yield Browser(
            lambda name, body: call(url, f"/session/{session}/{ROUTES[name]}", body).ok()["value"]
        )
