"""What the routes share: the atlas as a request's filters leave it, and the shape of an error."""

from typing import Annotated

from fastapi import Depends, Query, Request
from pydantic import BaseModel, ConfigDict

from causal_cartographer.atlas import Atlas
from causal_cartographer.atlas.fronts import narrowed
from causal_cartographer.core.scope import Scope
from causal_cartographer.errors import InputError


class Body(BaseModel):
    """A request's body. A misspelt key is an error, not something to pass over."""

    model_config = ConfigDict(extra="forbid")


class Reply(BaseModel):
    """A reply that is read off one of the library's objects."""

    model_config = ConfigDict(from_attributes=True)


class Failure(BaseModel):
    """One line that names the cause and the fix. For an unknown name, the `nearest` known ones."""

    error: str
    nearest: list[str] = []


def _served(request: Request) -> Atlas:
    atlas: Atlas = request.app.state.atlas
    return atlas


Served = Annotated[Atlas, Depends(_served)]


def _filtered(
    atlas: Served,
    since: Annotated[str | None, Query(description="A year, month or day.")] = None,
    until: Annotated[str | None, Query(description="A year, month or day.")] = None,
    where: Annotated[tuple[str, ...], Query(description="FIELD=VALUE, such as id=w1.")] = (),
    min_support: Annotated[int, Query(ge=0, description="Independent sources.")] = 0,
) -> Atlas:
    pairs = tuple(pair.partition("=")[::2] for pair in where)
    if not all(name and value for name, value in pairs):
        raise InputError('Each "where" is FIELD=VALUE, such as district=Boston.')
    return narrowed(atlas, Scope(since or None, until or None, pairs, min_support))


Filtered = Annotated[Atlas, Depends(_filtered)]
