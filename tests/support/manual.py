"""The manual's pages, the examples in them, and the files that those examples name."""

import json
import re
import shutil
from pathlib import Path

from causal_cartographer import Atlas, Upload
from support import ScriptedBackend, atlas_json, files, reading
from support.reasoning import stated, told_in, world

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("training/*.md")])

FEBRUARY, APRIL, JUNE = "2020-02-03-demand", "2020-04-13-opec", "2020-06-09-prices"
LINKS = [
    stated("travel restrictions", "fuel demand", -1, FEBRUARY),
    stated("fuel demand", "oil prices", 1, FEBRUARY),
    stated("OPEC output", "oil prices", -1, APRIL),
    stated("oil prices", "gasoline prices", 1, APRIL, JUNE),
    stated("gasoline prices", "inflation", 1, JUNE),
    stated("inflation", "consumer spending", -1, JUNE),
    stated("consumer spending", "economic growth", 1, JUNE),
    stated("oil prices", "drilling", 1, FEBRUARY),
    stated("tariffs", "steel prices", 1, "w1", "w3"),
    stated("crude prices", "demand", -1, "w3", "w4"),
    stated("labor shortage", "wages", 1, "w1"),
    stated("labor supply", "wages", -1, "w3"),
    stated("rates", "demand", 1, "w9"),
    stated("rates", "home sales", -1, "w1", "w4"),
    stated("pandemic", "new home sales", -1, "w4"),
    stated("showings", "pending home sales", 1, "w9"),
    stated("wages", "rain", 1, "w9"),
    stated("supply", "price", -1, "w9"),
    stated("harvest", "palm oil prices", -1, "w9"),
]
WORLDS = [
    world({"fuel demand": "down", "oil prices": "down"}, FEBRUARY, date="2020-02-03"),
    world({"OPEC output": "down", "oil prices": "up", "inflation": "up"}, APRIL, date="2020-04-13"),
    world({"oil prices": "up", "gasoline prices": "up"}, JUNE, date="2020-06-09"),
    world({"tariffs": True, "steel prices": "up"}, "w1", date="2019-03-01"),
    *(world({}, name, date=date) for name, date in [("w3", "2019-09"), ("w4", "2020-04")]),
    world({}, "w9", date="2020-05"),
]
FILES = {
    "news/rain.txt": b"Rain raised yields.",
    "reports/wind.txt": b"Wind raised output.",
    "report.pdf": files.pdf(["Frost raised losses."]),
    "links.csv": b"cause,effect,sign\nfrost,harvest,-\n",
    "words.txt": b"trade barriers: tariffs, quotas\n",
}


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8"))


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))


def lay_out_files():
    """Fill the working folder. Both atlases have the demo's names, and the others of the manual."""
    for name, content in FILES.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(content)
    graph = json.dumps(atlas_json(LINKS, told_in(LINKS, WORLDS)))
    with Atlas.open("causal.atlas", "none") as atlas:
        atlas.import_graph(Upload("graph.json", graph.encode()))
        atlas.simulate("queries.jsonl", size=3)
        atlas.edit_merge("oil prices", "palm oil prices")
        for cause in ("hail", "drought"):
            atlas.edit_link(cause, "harvest", sign=-1, create=True)
    shutil.copy("causal.atlas", "demo.atlas")


def stand_in_model():
    """It takes the first choice, reads "A raised B", and takes any question for one what-if."""

    def reply(request):
        if request.choices:
            return request.choices[0]
        if not request.system:
            return reading.answer(request)
        if request.user.endswith("?") and "\n" not in request.user:
            return "whatif\nset: tariffs = false"
        return "Answer: up"

    return ScriptedBackend(reply)
