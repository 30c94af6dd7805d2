"""What writers of a first task share."""

import shutil
from pathlib import Path

import yaml

from pps_core.errors import InputError
from pps_core.maps.map_files import Map


def refuse_existing(*paths: Path) -> None:
    for path in paths:
        if path.exists() or path.is_symlink():
            raise InputError(f"{path} exists and may hold your edits; choose another --out folder")


def copy_map(source: Map, path: Path) -> Map:
    path.parent.mkdir(exist_ok=True)
    image = path.with_suffix(source.image.suffix or ".pgm")
    shutil.copyfile(source.image, image)
    data = {**source.document.data, "image": image.name}
    text = yaml.safe_dump(data, sort_keys=False, default_flow_style=None)
    path.write_text(text, encoding="utf-8")
    return source
