"""Prompts are text files beside the code that uses them.

A file starts with the instructions. Each example follows as a `>>> user` and a `>>> reply` part.
"""

import re
from functools import cache
from importlib import resources

from causal_cartographer.models.backend import Request


@cache
def load_prompt(package: str, name: str) -> Request:
    """The fixed part of a request. Fill in the rest with `dataclasses.replace`."""
    text = (resources.files(package) / "prompts" / f"{name}.txt").read_text("utf-8")
    system, *turns = (part.strip() for part in re.split(r"(?m)^>>> (?:user|reply)$", text))
    return Request(system, "", examples=tuple(zip(turns[::2], turns[1::2], strict=True)))
