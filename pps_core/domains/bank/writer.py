"""Writes episodes from any source as a bank, with a task file and a study that run at once."""

import csv
import hashlib
import io
import json
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from pps_core.domains.bank.reader import SCHEMA
from pps_core.domains.bank.recorded import MAX_ROWS, RESERVED
from pps_core.domains.bank.task import BankTask
from pps_core.domains.registry import load_task
from pps_core.domains.starters import refuse_existing
from pps_core.errors import InputError
from pps_core.files.documents import parse_yaml
from pps_core.files.text import brief

FILES = "task.yaml", "situations.csv", "pictures.zip"
LONGEST_SIDE = 800  # pixels
FLAT = 2048  # a picture with no more colours than this is kept exactly
TESTED = 12  # questions in the study's test


@dataclass(frozen=True)
class Moment:
    """One picture. With an `action` it is a situation, and was taken before that action began.

    Args:
        picture: uint8 (height, width, 3) or (height, width), a PIL image, or a file's path.
        action: A number from 0, or one of the actions' names.
        values: (A,) the agent's own action values or probabilities; -inf for an impossible one.
        features: Numbers that describe the situation, by name.
        rivals: What each rival would do here, by name.
    """

    picture: Any
    action: int | str | None = None
    values: ArrayLike | None = None
    features: Mapping[str, float] = field(default_factory=dict)
    rivals: Mapping[str, int | str] = field(default_factory=dict)


def write_bank(
    folder: str | Path,
    episodes: Iterable[Iterable[Moment]],
    actions: Sequence[str],
    seconds: float = 0.1,
    rivals: Mapping[str, str] | None = None,
    title: str = "Recorded agent",
) -> BankTask:
    """Write a bank into a folder, and give its task. Pictures are not kept in memory.

    Args:
        actions: The words on the buttons.
        seconds: From one picture to the next.
        rivals: For each, a sentence that completes "This person ...".
    """
    folder, rivals = Path(folder), rivals or {}
    refuse_existing(*(folder / name for name in (*FILES, "study.yaml")))
    words: dict[str, Any] = {"title": title, "seconds": seconds, "actions": list(actions)}
    words["rivals"] = dict(zip(_columns(rivals, "policy"), rivals.values(), strict=True))
    parse_yaml(_filled("task", **words, features={}), folder / FILES[0], SCHEMA)  # before the work
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as temporary:  # so that a failure leaves no half of a bank
        task_file, table, archive = (Path(temporary, name) for name in FILES)
        with zipfile.ZipFile(archive, "w") as pictures:
            rows, first = _rows(episodes, pictures, list(actions), list(rivals))
        features = dict(zip(_columns(first.features, "feature"), first.features, strict=True))
        values = [f"value_{a}" for a in range(0 if first.values is None else len(actions))]
        header = ["episode", "picture", "action", *values, *(f"rival_{n}" for n in words["rivals"])]
        with table.open("w", encoding="utf-8", newline="") as file:
            width, writer = len(header) + len(features), csv.writer(file, lineterminator="\n")
            writer.writerows(
                row + [""] * (width - len(row)) for row in [[*header, *features], *rows]
            )
        task_file.write_text(_filled("task", **words, features=features), encoding="utf-8")
        for name in FILES:
            Path(temporary, name).replace(folder / name)
    study = _filled("study")
    (folder / "study.yaml").write_text(study.partition("  - test:")[0], encoding="utf-8")
    try:
        task = load_task(folder / FILES[0])
    except InputError as error:
        raise InputError(f"{error}. The recording is kept in {folder}") from None
    asked = range(1, min(len(task.bank.held_out), TESTED) + 1)
    if test := "".join(f"        - show: {{held_out: {number}}}\n" for number in asked):
        (folder / "study.yaml").write_text(study + test, encoding="utf-8")
    return task


def _rows(
    episodes: Iterable[Iterable[Moment]], pictures: zipfile.ZipFile, actions: list, rivals: list
) -> tuple[list[list[Any]], Moment]:
    """The table's rows, and the first situation, which all others must be like."""
    rows: list[list[Any]] = []
    first = None
    for episode, moments in enumerate(episodes, start=1):
        for number, moment in enumerate(moments, start=1):
            try:
                rows.append([episode, _stored(moment.picture, pictures)])
                if moment.action is not None:
                    rows[-1] += _cells(moment, first := first or moment, actions, rivals)
            except (OSError, TypeError, ValueError) as error:
                raise InputError(f"episode {episode}, picture {number}: {error}") from error
            if len(rows) > MAX_ROWS:
                raise InputError(f"a bank holds at most {MAX_ROWS:,} pictures; record fewer")
    if first is None:
        raise InputError("no moment has an action, so there is nothing to teach")
    if len(pictures.filelist) == 1:
        raise InputError("every picture is the same; check the renderer or the camera")
    return rows, first


def _cells(moment: Moment, first: Moment, actions: list[str], rivals: list[str]) -> list[Any]:
    for what, given, expected in (
        ("features", moment.features, first.features),
        ("rivals", moment.rivals, rivals),
    ):
        if set(given) != set(expected):
            raise InputError(f"expected the {what} {brief([*expected])}, got {brief([*given])}")
    values = np.array([] if moment.values is None else moment.values, dtype=np.float64).ravel()
    if len(values) != (count := 0 if first.values is None else len(actions)):
        raise InputError(f"expected {count} action values, got {len(values)}")
    features = {name: float(moment.features[name]) for name in first.features}
    if not (values < np.inf).all() or not np.isfinite([*features.values()]).all():
        raise InputError(f"expected finite numbers, got {brief([*values.tolist(), features])}")
    taken = [moment.action, *(moment.rivals[name] for name in rivals)]
    taken = [actions.index(action) if action in actions else action for action in taken]
    if stray := [action for action in taken if action not in range(len(actions))]:
        raise InputError(f"expected an action from 0 to {len(actions) - 1}, got {brief(stray[0])}")
    action, *theirs = np.array(taken, dtype=int).tolist()
    return [
        action,
        *(f"{v:.8g}" for v in values),
        *theirs,
        *(f"{v:.8g}" for v in features.values()),
    ]


def _stored(picture: Any, pictures: zipfile.ZipFile) -> str:
    """Its name in the archive, which holds equal pictures once."""
    if isinstance(picture, str | Path):
        picture = Image.open(picture)
    elif not isinstance(picture, Image.Image):
        if (pixels := np.asarray(picture)).dtype != np.uint8 or pixels.ndim not in (2, 3):
            got = f"{pixels.dtype} {pixels.shape}"
            raise InputError(f"expected a picture of uint8 (height, width, 3), got {got}")
        picture = Image.fromarray(pixels)
    picture, file = picture.convert("RGB"), io.BytesIO()
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    flat = picture.getcolors(FLAT) is not None
    picture.save(file, "WEBP", lossless=flat, quality=20 if flat else 80, method=1)
    name = f"{hashlib.sha256(file.getvalue()).hexdigest()[:16]}.webp"
    if name not in pictures.NameToInfo:
        pictures.writestr(zipfile.ZipInfo(name), file.getvalue())  # undated, and so repeatable
    return name


def _columns(names: Iterable[str], what: str) -> list[str]:
    """A plain header for each name."""
    columns: list[str] = []
    for number, name in enumerate(names, start=1):
        column = re.sub(r"[\W_]+", "_", str(name).casefold()).strip("_")
        while not column or column in columns or RESERVED.fullmatch(column):
            column = f"{what}_{column or number}"
        columns.append(column)
    return columns


def _filled(name: str, **values: Any) -> str:
    """JSON is YAML, and keeps any text a text."""

    def dumped(value: Any) -> str:
        if isinstance(value, dict) and value:
            return "".join(f"\n  {key}: {dumped(str(words))}" for key, words in value.items())
        return json.dumps(value, ensure_ascii=False)

    text = Path(__file__).with_name(f"starter_{name}.yaml").read_text(encoding="utf-8")
    return (
        Template(text).substitute({k: dumped(v) for k, v in values.items()}).replace(": \n", ":\n")
    )
