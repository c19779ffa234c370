"""The application: routes, guards, and errors as one line of JSON."""

import mimetypes
from importlib import metadata

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from causal_cartographer.atlas import Atlas
from causal_cartographer.core.text import one_line
from causal_cartographer.drawing.page import STATIC
from causal_cartographer.errors import CartographerError, InputError, NotFoundError
from causal_cartographer.web import (
    analysis_routes,
    edit_routes,
    map_routes,
    upload_routes,
    whatif_routes,
)
from causal_cartographer.web.guards import Access, Guard
from causal_cartographer.web.jobs import Jobs
from causal_cartographer.web.shared import Failure

_ROUTES = (map_routes, whatif_routes, analysis_routes, edit_routes, upload_routes)


def build_app(atlas: Atlas, access: Access) -> FastAPI:
    app = FastAPI(
        title="Causal Cartographer",
        summary="A causal map with every arrow traced to a quote, and what-ifs over it.",
        version=metadata.version("causal-cartographer"),
        docs_url=None,  # FastAPI's own pages load their scripts from a CDN
        redoc_url=None,
        responses={status: {"model": Failure} for status in ("4XX", "5XX")},
    )
    app.state.atlas = atlas
    app.state.answerings = Jobs()
    app.state.readings = Jobs(most_running=1)
    for routes in _ROUTES:
        app.include_router(routes.router, prefix="/api")
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which no module is
    app.mount("/static", StaticFiles(directory=STATIC))
    app.get("/", include_in_schema=False)(lambda: FileResponse(STATIC / "index.html"))
    for kind in (CartographerError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(Guard, access=access)
    return app


def _explain(_: Request, error: Exception) -> JSONResponse:
    status = 400 if isinstance(error, InputError) else 503
    failure = Failure(error=one_line(str(error)))
    if isinstance(error, NotFoundError):
        status, failure.nearest = 404, list(error.nearest)
    elif isinstance(error, HTTPException):
        status, failure.error = error.status_code, f"{error.detail}. /openapi.json lists the API."
    elif isinstance(error, RequestValidationError):
        faults = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
        status, failure.error = 422, "; ".join(faults)[:500]
    return JSONResponse(failure.model_dump(), status)
