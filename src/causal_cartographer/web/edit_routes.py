"""Corrections. They act on the whole atlas, whatever the filters."""

from typing import Annotated, Literal

from fastapi import APIRouter
from fastapi import Body as InBody

from causal_cartographer.atlas import Atlas
from causal_cartographer.core.edit_log import LoggedEdit
from causal_cartographer.web.shared import Body, Served

router = APIRouter(tags=["corrections"])


class Merge(Body):
    """Make `other` part of `name`. With `inverse`, one rises when the other falls."""

    kind: Literal["merge"]
    name: str
    other: str
    inverse: bool = False

    def apply(self, atlas: Atlas) -> LoggedEdit:
        return atlas.edit_merge(self.name, self.other, inverse=self.inverse)


class Rename(Body):
    kind: Literal["rename"]
    name: str
    new_name: str

    def apply(self, atlas: Atlas) -> LoggedEdit:
        return atlas.edit_rename(self.name, self.new_name)


class Split(Body):
    """Take an `alias` of `name` out, as a variable of its own."""

    kind: Literal["split"]
    name: str
    alias: str

    def apply(self, atlas: Atlas) -> LoggedEdit:
        return atlas.edit_split(self.name, self.alias)


class Reject(Body):
    kind: Literal["reject"]
    cause: str
    effect: str

    def apply(self, atlas: Atlas) -> LoggedEdit:
        return atlas.edit_reject(self.cause, self.effect)


class Sign(Body):
    kind: Literal["sign"]
    cause: str
    effect: str
    sign: Literal[1, -1] | None

    def apply(self, atlas: Atlas) -> LoggedEdit:
        return atlas.edit_sign(self.cause, self.effect, self.sign)


@router.get("/edits")
def edit_log(atlas: Served) -> list[LoggedEdit]:
    """The edits in force, the oldest first."""
    return atlas.edit_log() if atlas.exists else []


@router.post("/edits", status_code=201)
def make_edit(
    atlas: Served,
    edit: Annotated[Merge | Rename | Split | Reject | Sign, InBody(discriminator="kind")],
) -> LoggedEdit:
    """Make a correction."""
    return edit.apply(atlas)


@router.delete("/edits/{number}")
def undo_edit(atlas: Served, number: int) -> LoggedEdit:
    """Take back the edit with this number. Those after it move up by one."""
    return atlas.edit_undo(number)
