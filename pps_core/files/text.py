"""Text, words and numbers as people type them."""

import math
import re
from collections.abc import Sequence
from pathlib import Path

from pps_core.errors import InputError

TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def read_text(path: Path, most_bytes: int) -> str:
    """A UTF-8 file, with or without a byte-order mark."""
    try:
        if not path.is_file():
            raise InputError(f"{path}: there is no such file")
        if (size := path.stat().st_size) > most_bytes:
            raise InputError(f"{path}: {size:,} bytes is over the limit of {most_bytes:,}")
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if "\0" in text:
        raise InputError(f"{path}: this is not UTF-8 text; save it with the encoding UTF-8")
    return text


def brief(value: object) -> str:
    """A value for a one-line message."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def some(names: Sequence[str], most: int = 5) -> str:
    """The first few, for a one-line message."""
    return ", ".join(names[:most]) + ", ..." * (len(names) > most)


def parse_number(text: str, *, decimal_comma: bool = False) -> float:
    """A finite number. `1,234` is refused as ambiguous unless commas are known to be decimal."""
    text = text.strip().replace("\N{MINUS SIGN}", "-")
    if GROUPED.fullmatch(text) and not decimal_comma:
        meanings = f"{text.replace(',', '.')} or {text.replace(',', '')}"
        raise InputError(f"{text!r} could mean {meanings}; write the one that you mean")
    if not NUMBER.fullmatch(text) or not math.isfinite(number := float(text.replace(",", "."))):
        got = brief(text) if text else "nothing"
        raise InputError(f"expected a finite number such as 12 or 0.5, with no unit; got {got}")
    return number
