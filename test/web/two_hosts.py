"""A server and a tablet on a network of their own. test_https.py runs it under `isolation()`."""

import json
import ssl
import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path

import pytest
from crews import write_site
from hosts import Network
from serving import Server

JOIN = json.dumps({"participant": "ann", "key": "secret"})
network, folder = Network("server", "tablet"), Path(sys.argv[1])


@contextmanager
def served(study, *options):
    with network.on("server"):
        server = Server(folder / Path(study).stem, study, "--host", "0.0.0.0", *options).start()
        assert server.call("/api/study").status == 200  # loopback stays plain
    try:
        with network.on("tablet"):
            yield server
    finally:
        server.kill()


def fetch(port, path, body=None, trusting=None):
    if trusting:
        context = ssl.create_default_context(cadata=trusting)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        connection = HTTPSConnection("10.0.0.1", port, context=context)
    else:
        connection = HTTPConnection("10.0.0.1", port)
    with closing(connection):
        connection.request(
            "POST" if body else "GET", path, body, {"Content-Type": "application/json"}
        )
        reply = connection.getresponse()
        return reply.status, reply.headers.get("Location"), reply.read()


write_site(folder)
training = folder / "study.yaml"
with served(training, "--console-host", "0.0.0.0") as server:
    address = f"https://10.0.0.1:{server.port}/"
    assert f"Tablet:  {address}" in server.output and f"{address}certificate.crt" in server.output
    assert fetch(server.port, "/?a=1")[:2] == (307, f"{address}?a=1")
    status, _, refusal = fetch(server.port, "/api/sessions", JOIN)
    assert status == 403 and b"--plain" in refusal
    authority = fetch(server.port, "/certificate.crt")[2]
    assert fetch(server.port, "/api/sessions", JOIN, authority)[0] == 200
    with pytest.raises(ssl.SSLCertVerificationError):
        HTTPSConnection("10.0.0.1", server.port).request("GET", "/")
    console = int(server.console.url.split(":")[2].rstrip("/"))
    assert (fetch(console, "/")[0], fetch(console, "/", trusting=authority)[0]) == (307, 200)
    assert "Traceback" not in server.output
    assert not any(b"PRIVATE KEY" in file.read_bytes() for file in server.data.iterdir())

[kept] = (folder / "state/pps").iterdir()
assert kept.stat().st_mode & 0o077 == 0 and kept.read_text().count("BEGIN PRIVATE KEY") == 1
with served(training) as server:  # a tablet is set up once
    assert fetch(server.port, "/api/study", trusting=authority)[0] == 200
with served(training, "--plain") as server:
    assert fetch(server.port, "/api/study")[0] == 200
with served("quick") as server:
    assert fetch(server.port, "/api/study")[0] == 200
with served("quick", "--certificate", kept) as server:
    assert fetch(server.port, "/api/study")[0] == 403
    assert fetch(server.port, "/api/study", trusting=authority)[0] == 200
