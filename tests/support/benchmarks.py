"""Small atlases and datasets for the tests of matching and evaluation."""

import json

from support import atlas_json


def world(world_id, text="", **values):
    """A world whose values are trends where they can be, and else plain values."""
    settings = {
        name: {"trend" if value in ("up", "down", "flat") else "value": value}
        for name, value in values.items()
    }
    return {"id": world_id, "text": text, "values": settings}


def query_line(query_id, expected, factual="down", sign=1, **more):
    """One labelled query: what would price be, were demand up?"""
    graph = atlas_json(
        [("demand", "price", sign)],
        [world("w", demand="down", price=factual)],
        [{"name": "price", "type": more.pop("type", "trend")}],
    )
    do = {"demand": {"trend": "up"}}
    asked = {"id": query_id, "world": "w", "do": do, "target": "price", "graph": graph}
    return asked | {"expected": expected} | more


def write_lines(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), "utf-8")
    return path


def read_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]
