"""`pps serve`: a study and its console in one process, without ROS."""

import signal
from contextlib import ExitStack, closing
from pathlib import Path

import click

from pps_core.cli._shared import allow_code_option, catch_signals
from pps_core.study.definition.loader import load_study
from pps_core.study.runtime.engine import Engine
from pps_core.web.addresses import banner, local_url, tablet_urls
from pps_core.web.backend import LocalBackend
from pps_core.web.console import hosted_console
from pps_core.web.hosting import hosted, listen
from pps_core.web.tablet import tablet_app
from pps_core.web.tls import Encryption

PORT = click.IntRange(0, 65535)


@click.command(context_settings={"show_default": True})
@click.argument("study", default="paper")
@click.option("--host", default="127.0.0.1", help="0.0.0.0 opens the study to your network.")
@click.option("--port", type=PORT, default=8080, help="0 takes any free port.")
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder that keeps the answers.  [default: pps-data/<the study's name>]",
)
@click.option("--console-host", default="127.0.0.1", help="Where the console listens.")
@click.option("--console-port", type=PORT, default=0, help="0 takes any free port.")
@click.option("--public-url", default="", help="The address for tablets, as behind a proxy.")
@click.option(
    "--certificate",
    metavar="FILE",
    default="",
    help="Serve HTTPS with this PEM file.  [default: a training on a network makes its own]",
)
@click.option("--key", metavar="FILE", default="", help="The certificate's key, if it is apart.")
@click.option("--plain", is_flag=True, help="No HTTPS, as behind a proxy on another host.")
@allow_code_option
def command(
    study: str,
    host: str,
    port: int,
    data: Path | None,
    console_host: str,
    console_port: int,
    public_url: str,
    certificate: str,
    key: str,
    plain: bool,
    allow_code: bool,
) -> None:
    """Serve a study to tablets and browsers.

    STUDY is paper (the default), online, quick, operator, routes, or a study file.
    """
    encryption = Encryption(certificate, key, plain)
    definition = load_study(study, allow_code=allow_code)
    data = data or Path("pps-data", definition.name)
    with ExitStack() as stack:
        tablet = stack.enter_context(listen(host, port))
        console = stack.enter_context(listen(console_host, console_port, "--console-port"))
        port = tablet.getsockname()[1]
        tablet_urls(host, port, public_url)  # which refuses a bad address before data is made
        engine = stack.enter_context(closing(Engine(definition, data)))
        tls = encryption.tls(host, engine.study.training, public_url)
        urls = tablet_urls(host, port, public_url, secure=bool(tls))

        wait = catch_signals(signal.SIGINT, signal.SIGTERM)
        stack.enter_context(hosted(tablet_app(LocalBackend(engine)), tablet, tls))
        here = local_url(host, port)
        private = encryption.tls(console_host, engine.study.training)
        link = stack.enter_context(hosted_console(engine, data, console, urls, here, private))
        for line in banner(host, port, urls) + (tls.advice(urls) if tls else []):
            click.echo(line)
        click.echo(f"Console: {link}  (for the experimenter only)")
        for warning in engine.study.warnings:
            click.echo(f"Warning: {warning}", err=True)
        for line in engine.crew.news():
            click.echo(line)
        click.echo(f"Answers are kept in {data.resolve()}. Ctrl-C stops; the same command resumes.")
        wait()
