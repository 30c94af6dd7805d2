"""A small site with a map, a mask and parameters, and perhaps a route graph."""

import json
import random

import numpy as np
import yaml
from PIL import Image

BAY = {"name": "bay", "box": [[3, 2], [6, 5]], "rule": "keep_out"}
RUG = {"name": "rug", "box": [[9, 2.5], [11, 6]], "rule": "avoid", "cost": 80}
RING = [(1.5, 1.5), (7, 1.5), (12.5, 1.5), (12.5, 7.5), (7, 7.5), (1.5, 7.5)]
LINKS = [(n, (n + 1) % 6) for n in range(6)] + [(1, 4)]


def write_site(folder, zones=(BAY, RUG), radius=0.22, inflation=0.5, dots=(), grey=0, graph=None):
    pixels = np.pad(np.full((88, 138), 254, dtype=np.uint8), 1)
    pixels[60:64, 20:60] = 0
    for dot in dots:
        pixels[dot] = 0
    mask = np.full_like(pixels, 255)
    mask[62:80, 75:100] = 255 - grey
    for name, image in ("map", pixels), ("mask", mask):
        Image.fromarray(image[::-1]).save(folder / f"{name}.pgm")
        keys = {"image": f"{name}.pgm", "resolution": 0.1, "origin": [0, 0, 0], "negate": 0}
        keys |= {"occupied_thresh": 0.99, "free_thresh": 0.01, "mode": "scale"}
        (folder / f"{name}.yaml").write_text(yaml.safe_dump(keys))
    layer = {"inflation_radius": inflation, "cost_scaling_factor": 1.0}
    costmap = {"robot_radius": radius, "inflation_layer": layer}
    params = {"global_costmap": {"global_costmap": {"ros__parameters": costmap}}}
    floor = {"map": "map.yaml", "keepout": "mask.yaml"}
    if graph is not None:
        floor["graph"], zones = "graph.geojson", ()
        (folder / "graph.geojson").write_text(json.dumps(_graph(**graph)))
        scorers = {
            name: {"plugin": f"nav2_route::{name}"} for name in ("DistanceScorer", "PenaltyScorer")
        }
        params["route_server"] = {"ros__parameters": {"edge_cost_functions": [*scorers], **scorers}}
    (folder / "params.yaml").write_text(yaml.safe_dump(params))
    task = {"planner": "nav2", "floor": floor, "robot": {"params": "params.yaml"}, "gaps": False}
    (folder / "task.yaml").write_text(json.dumps(task | {"zones": list(zones)}))
    return folder / "task.yaml"


def _graph(penalty=2.0, shuffle=0):
    features = [({"id": n}, "Point", place) for n, place in enumerate(RING)]
    for a, b in LINKS + [link[::-1] for link in LINKS]:
        about = {"id": len(features), "startid": a, "endid": b}
        about["metadata"] = {"penalty": penalty * ({a, b} == {1, 4})}
        features.append((about, "MultiLineString", [[RING[a], RING[b]]]))
    random.Random(shuffle).shuffle(features)
    listed = [
        {"type": "Feature", "properties": about, "geometry": {"type": kind, "coordinates": at}}
        for about, kind, at in features
    ]
    return {"type": "FeatureCollection", "features": listed}
