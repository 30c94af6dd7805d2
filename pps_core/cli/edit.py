"""`pps edit`: change a task's zones and goals on its map, in a browser."""

import signal
from contextlib import suppress
from pathlib import Path

import click

from pps_core.cli._shared import catch_signals
from pps_core.domains.registry import BUILT_IN
from pps_core.editor import Editor
from pps_core.errors import InputError
from pps_core.web.editor import hosted_editor
from pps_core.web.hosting import listen


@click.command()
@click.argument("task", metavar="TASK.yaml", type=click.Path(path_type=Path))
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="[default: any free port]")
def command(task: Path, port: int) -> None:
    """Draw and name a task's zones and goals on its map.

    TASK.yaml is a route task or a grid task. Only this computer can open the editor.
    """
    if str(task) in BUILT_IN and not task.is_file():
        file = BUILT_IN[str(task)]
        raise InputError(f"{task} is built in; copy the folder {file.parent}, and edit {file.name}")
    editor = Editor(task)
    under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    wait = catch_signals(signal.SIGINT, signal.SIGTERM, *[signal.SIGHUP] * (not under_nohup))
    with listen("127.0.0.1", port) as listener, hosted_editor(editor, listener) as link:
        click.echo(f"Editor: {link}\nOpen it in a browser. Ctrl-C stops.")
        wait()
    if editor.unsaved:
        try:
            told = editor.save(copy=True)
        except InputError as error:
            copy = editor.file.copy(editor.draft.document.text)
            told = f"Saved a copy as {copy.name}, but no masks: {error}"
        with suppress(OSError):  # the terminal may be gone
            click.echo(f"Some changes were not saved in {task}. {told}")
