"""Places where valid YAML probably does not say what its author meant."""

import re
from collections.abc import Iterator
from itertools import pairwise

import yaml

from pps_core.files import Document
from pps_core.files.text import NUMBER, TRUTHS

HASH = re.compile(r" #(?:[^\s#]| \d).*")  # a comment has two spaces before it, or one after
THOUSANDS = re.compile(r"\d{3}(?!\d)")


def typos(document: Document) -> list[str]:
    """Text that a `#` cuts short, and numbers that a comma splits in two."""
    found = {
        (node.end_mark.line + 1, problem)
        for parent in _nodes(document.root)
        for node, problem in (*_cut(parent, document.text), *_split(parent))
    }
    return [f"{document.path.name}, line {line}: {problem}" for line, problem in sorted(found)]


def _nodes(node: yaml.Node) -> Iterator[yaml.Node]:
    yield node
    for part in () if isinstance(node, yaml.ScalarNode) else node.value:
        yield from _nodes(part[1] if isinstance(part, tuple) else part)


def _cut(node: yaml.Node, text: str) -> Iterator[tuple[yaml.Node, str]]:
    if not _plain(node) or NUMBER.fullmatch(node.value) or node.value.lower() in TRUTHS:
        return
    if rest := HASH.match(text, node.end_mark.index):
        lost = rest[0].strip()[:40]
        yield node, f"{lost!r} is read as a comment; if it is part of the text, put that in quotes"


def _split(node: yaml.Node) -> Iterator[tuple[yaml.Node, str]]:
    """[1,500] may well be two numbers, and is left alone."""
    pairs = list(pairwise(node.value)) if isinstance(node, yaml.SequenceNode) else []
    gaps = [after.start_mark.index - before.end_mark.index for before, after in pairs]
    for (before, after), gap in zip(pairs, gaps, strict=True):
        if gap != 1 or not (_plain(before) and _plain(after)):
            continue
        if not (before.value[-1:].isdigit() and after.value[:1].isdigit()):
            continue
        worded = not (NUMBER.fullmatch(before.value) and NUMBER.fullmatch(after.value))
        grouped = THOUSANDS.match(after.value) and (worded or after.value[0] == "0")
        if grouped or max(gaps) > 1:
            fix = "if it is one, put it in quotes"
            yield after, f"{before.value},{after.value} is read as two entries; {fix}"


def _plain(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and not node.style
