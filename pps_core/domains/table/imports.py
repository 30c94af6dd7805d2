"""Code that a task file names. Only a caller with the user's permission comes here."""

import importlib
import importlib.util
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from typing import Any

from pps_core.errors import InputError


@contextmanager
def importing_from(folder: Path) -> Iterator[None]:
    """Let imports find the modules beside a task file, as they do beside a script."""
    entry = str(folder.resolve())
    sys.path.insert(0, entry)
    try:
        yield
    finally:
        sys.path.remove(entry)


def import_function(
    name: str, folder: Path, modules: dict[str, Any] | None = None
) -> Callable[[Any], Any]:
    """The function that FILE.py:FUNCTION or MODULE:FUNCTION names.

    Calls that share `modules` run each file once.
    """
    modules = {} if modules is None else modules
    source, _, attribute = name.rpartition(":")
    try:
        spec = importlib.util.spec_from_file_location(f"pps_{Path(source).stem}", folder / source)
        if source in modules:
            module = modules[source]
        elif spec and spec.loader:
            module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
            modules[source] = module
        else:
            module = importlib.import_module(source)
        function: Any = reduce(getattr, attribute.split("."), module)
    except Exception as error:  # the user's code may raise anything
        raise InputError(f"cannot import {name}: {type(error).__name__}: {error}") from error
    if not callable(function):
        raise InputError(f"{name} must be a function of the state, not {type(function).__name__}")
    return function
