"""A small atlas with something of everything that the explorer shows."""

import time

from support import atlas_json

MARKUP = "<img src=x onerror=alert(1)></script> & $co$"
CUT = "Oil prices rose as OPEC cut its output."
PUMP = "Higher oil prices lifted gasoline prices."
DIESEL = "Dearer oil also pushed up retail gasoline prices."
ODD = "<b>Rumours</b> <script>alert(2)</script> hit oil prices."
GLUT = "More OPEC output came with higher oil prices."
TEXTS = {
    "april": f"🛢️🛢️ A report. {CUT} {PUMP} Nothing else happened.",
    "june": f"{DIESEL} {ODD} {PUMP}",
    "july": f"Traders were puzzled by the month. {GLUT}",
}


def _said(world, quote, sign):
    start = TEXTS[world].index(quote)
    place = {"start": start, "end": start + len(quote)}
    return {"world": world, "origin": "stated", "quote": quote, "sign": sign, **place}


def _link(cause, effect, *evidence):
    return {"cause": cause, "effect": effect, "evidence": list(evidence)}


def _world(name, date, desk, **trends):
    values = {key.replace("_", " "): {"trend": trend} for key, trend in trends.items()}
    about = {"title": f"The {name} report", "date": date, "metadata": {"desk": desk}}
    return {"id": name, "text": TEXTS[name], "values": values, **about}


OIL = atlas_json(
    [
        _link("OPEC output", "oil prices", _said("april", CUT, -1)),
        _link("oil prices", "gasoline prices", _said("april", PUMP, 1), _said("june", PUMP, 1)),
        _link("oil prices", "retail gasoline prices", _said("june", DIESEL, 1)),
        _link(MARKUP, "oil prices", _said("june", ODD, -1)),
        _link("shale output", "oil prices", _said("july", GLUT, 1), _said("april", CUT, -1)),
        _link("weather", "gasoline prices", {"world": "june", "origin": "assumed", "sign": 1}),
        ("gasoline prices", "driving", -1),
        ("driving", "oil prices", 1),
    ],
    [
        _world(
            "april", "2020-04-13", "oil", OPEC_output="down", oil_prices="up", gasoline_prices="up"
        ),
        _world("june", "2020-06-09", "retail", oil_prices="up"),
        _world("july", "2020-07-01", "oil", oil_prices="down"),
    ],
    [{"name": "oil prices", "aliases": ["crude"]}],
)


SUPPOSE = "What would happen to gasoline prices if OPEC output rose?"
QUESTIONS = {
    SUPPOSE: "whatif\nset: OPEC output = up\ntarget: gasoline prices",
    "Why did gasoline prices rise?": "why\ntarget: gasoline prices",
    "What drives gasoline prices?": "drivers\ntarget: gasoline prices",
}


def bearish(request):
    """A model that reads `QUESTIONS`, and expects everything to fall."""
    if not request.choices:
        return QUESTIONS[request.user]
    return next(c for c in ("lower", "down", *request.choices) if c in request.choices)


def until(fetch, is_ready):
    """Ask again until a job in another thread has got far enough."""
    for _ in range(2000):
        if is_ready(state := fetch()):
            return state
        time.sleep(0.01)
    raise AssertionError(f"It never got there: {state}")
