"""The map, and the evidence behind it."""

from typing import Annotated, Literal, Self

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict, model_validator

from causal_cartographer.atlas.fronts import map_of, names_of, status_of
from causal_cartographer.core.profiles import WorldSummary
from causal_cartographer.drawing.box_views import MOST_BOXES, MOST_HOPS
from causal_cartographer.drawing.cards import DocumentCard, LinkCard, NameCard
from causal_cartographer.drawing.dot_views import COLOURS
from causal_cartographer.drawing.maps import Entry
from causal_cartographer.drawing.scene import Colouring, Level, Scene
from causal_cartographer.drawing.status import Status
from causal_cartographer.web.shared import Filtered, Served

router = APIRouter(tags=["map"])

_PICTURE_TYPES = {"svg": "image/svg+xml", "png": "image/png"}


class Picture(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    scene: Scene
    format: Literal["svg", "png"]

    @model_validator(mode="after")
    def _can_be_drawn(self) -> Self:
        nodes, arrows, legend = self.scene.nodes, self.scene.arrows, self.scene.legend
        places, groups = range(len(nodes)), (None, *range(min(COLOURS, len(legend))))
        if not (
            all(node.lines and node.group in groups and node.height > 0 for node in nodes)
            and all(arrow.cause in places and arrow.effect in places for arrow in arrows)
            and all(len(a.curve) % 3 == 1 < len(a.curve) for a in arrows if a.curve)
            and len(legend) <= COLOURS
        ):
            raise ValueError("send a scene as the API gave it")
        return self


@router.get("/status")
def status(atlas: Served) -> Status:
    """The atlas's size and dates, and the fields to filter by."""
    return status_of(atlas)


@router.get("/names")
def names(atlas: Filtered) -> list[Entry]:
    """The concepts that group several variables, then every variable."""
    return names_of(atlas)


@router.get("/search")
def search(atlas: Filtered, text: str, k: Annotated[int, Query(ge=1, le=50)] = 8) -> list[str]:
    """The variables nearest in meaning to a text."""
    return [hit.variable.name for hit in atlas.search(text, k=k, hops=0).hits]


@router.get("/map/main")
def main_names(
    atlas: Filtered, level: Level = "concepts", colour: Colouring = "community"
) -> Scene:
    """The most prominent names, and the best links between them."""
    return map_of(atlas, level).main(colour)


@router.get("/map/whole")
def whole_map(atlas: Filtered, level: Level = "concepts", colour: Colouring = "community") -> Scene:
    """Every name and link, with each community as an island."""
    return map_of(atlas, level).whole(colour)


@router.get("/map/around")
def neighbourhood(
    atlas: Filtered,
    name: str,
    level: Level = "variables",
    hops: Annotated[int, Query(ge=1, le=MOST_HOPS)] = 1,
) -> Scene:
    """A name between its drivers and its effects."""
    return map_of(atlas, level).around(name, hops)


@router.get("/map/chain")
def chain(
    atlas: Filtered, via: Annotated[list[str], Query(min_length=1, max_length=10 * MOST_BOXES)]
) -> Scene:
    """A path or loop through these variables, in order."""
    return map_of(atlas).chain(via)


@router.get("/map/document")
def document_map(atlas: Filtered, world: str) -> Scene:
    """The links that one document tells."""
    return map_of(atlas).told_by(world)


@router.get("/name")
def name_card(atlas: Filtered, name: str, level: Level = "variables") -> NameCard:
    """A variable or concept: its drivers, its effects and its values over time."""
    return map_of(atlas, level).name_card(name)


@router.get("/link")
def link_card(atlas: Filtered, cause: str, effect: str, level: Level = "variables") -> LinkCard:
    """Every quote behind a link."""
    return map_of(atlas, level).link_card(cause, effect)


@router.get("/documents")
def documents(atlas: Filtered) -> list[WorldSummary]:
    """The documents by date, with how their reading went."""
    return atlas.worlds() if atlas.exists else []


@router.get("/document")
def document_card(atlas: Served, world: str) -> DocumentCard:
    """One document's text, values and quoted passages."""
    return map_of(atlas).document_card(world)


@router.post("/picture", response_class=Response)
def picture(atlas: Served, wanted: Picture) -> Response:
    """Any scene from this API as an SVG or PNG file."""
    drawn = atlas.draw(wanted.scene, format=wanted.format)
    return _download(drawn, f"map.{wanted.format}", _PICTURE_TYPES[wanted.format])


@router.get("/page", response_class=Response)
def page(atlas: Filtered) -> Response:
    """The map and its evidence as one HTML file."""
    return _download(atlas.draw(format="html"), "map.html", "text/html")


def _download(content: bytes, name: str, kind: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=headers, media_type=kind)
