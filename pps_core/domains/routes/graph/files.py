"""Reads the file that `floor.graph` names: Nav2's GeoJSON, a LIF layout or an Open-RMF building."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pps_core.domains.routes.graph.geojson import MAX_BYTES, Graph, read_graph
from pps_core.domains.routes.graph.layouts.layout import Layout
from pps_core.domains.routes.graph.layouts.lif import read_lif
from pps_core.domains.routes.graph.layouts.rmf import read_rmf
from pps_core.errors import InputError
from pps_core.files.documents import parse_yaml
from pps_core.files.text import read_text

CHOICES = "level", "vehicle_type", "fleet"


def read_lanes(path: Path, given: Mapping[str, Any]) -> Graph | Layout:
    """`given` may hold CHOICES. A file's content tells its format, whatever its name."""
    text = read_text(path, MAX_BYTES)
    is_rmf = bool(re.search(r"^levels\s*:", text, re.MULTILINE))
    try:
        data = parse_yaml(text, path, {}).data if is_rmf else json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}, line {error.lineno}: this is not JSON ({error.msg}), nor an Open-RMF building"
        ) from None
    except RecursionError:
        raise InputError(f"{path}: it is nested too deeply for a graph") from None
    is_layout = is_rmf or (isinstance(data, dict) and "layouts" in data)
    lanes = _layout(path, data, given, is_rmf) if is_layout else read_graph(path, data)
    for key in CHOICES:
        if given.get(key) is not None and not (isinstance(lanes, Layout) and key in lanes.chosen):
            raise InputError(f"{path}: this format has no {key.replace('_', ' ')}; leave that out")
    return lanes


def _layout(path: Path, data: Any, given: Mapping[str, Any], is_rmf: bool) -> Layout:
    try:
        return (read_rmf if is_rmf else read_lif)(path, data, given)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        problem = f"{error} is missing" if type(error) is KeyError else "an entry has another shape"
        kind = "building.yaml as the traffic editor saves it" if is_rmf else "LIF file"
        raise InputError(f"{path}: {problem}; expected a {kind}") from None
