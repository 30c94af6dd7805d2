"""YAML text to a tree of untyped nodes, within stated limits."""

from functools import lru_cache
from pathlib import Path

import yaml

from pps_core.errors import InputError

MAX_BYTES = 2_000_000
MAX_DEPTH = 32
MAX_VALUES = 200_000  # an alias counts as all the values that it stands for

Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@lru_cache(maxsize=8)  # a study, its tasks and their maps are each asked for more than once
def compose(text: str, path: Path) -> yaml.MappingNode:
    try:
        _check_limits(text, path)
        root = yaml.compose(text, Loader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        lines = text.split("\n")
        line = min(mark.line if mark else 0, len(lines) - 1)
        fix = "check the indentation, brackets and quotes; put text that holds ': ' in quotes"
        if "\t" in lines[line]:
            fix = "indent with spaces, not tabs"
        elif "\xa0" in "".join(lines[max(line - 1, 0) : line + 1]):
            fix = "retype the spaces here and on the line above, since one is a no-break space"
        elif "\\" in lines[line]:
            fix = "put text that holds a backslash in 'single quotes'"
        problem = " ".join(filter(None, (error.context, error.problem)))
        raise InputError(f"{path}, line {line + 1}: not valid YAML ({problem}); {fix}") from None
    except yaml.YAMLError:
        raise InputError(f"{path}: it holds a control character; save it as plain text") from None
    if root is None:
        raise InputError(f"{path}: the file is empty")
    if not isinstance(root, yaml.MappingNode):
        raise InputError(f"{path}: expected `key: value` lines, with a space after each colon")
    return root


def _check_limits(text: str, path: Path) -> None:
    """Read the text as a stream of events, so that nothing is built of a file that is refused."""
    count = 0
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, Loader):
        problem = ""
        if isinstance(event, yaml.AliasEvent):
            if any(anchor == event.anchor for anchor, _ in opened):
                problem = f"the alias *{event.anchor} stands inside itself"
            count += sizes.get(event.anchor, 1)
        elif isinstance(event, yaml.ScalarEvent):
            count += 1
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, count))
            count += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = count - before
        if len(opened) > MAX_DEPTH:
            problem = f"nested deeper than the limit of {MAX_DEPTH} levels"
        if count > MAX_VALUES:
            problem = f"over the limit of {MAX_VALUES:,} values, with aliases written out"
        if problem and event.start_mark:
            raise InputError(f"{path}, line {event.start_mark.line + 1}: {problem}")
