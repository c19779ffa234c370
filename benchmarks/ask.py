"""Score how `ctg ask` reads questions. A reading is right only if every part of it is.

python benchmarks/ask.py [benchmarks/ask_questions.json] [--part held_out] [--model local]
"""

import argparse
import json
import tempfile
from pathlib import Path

from causal_cartographer import Atlas, CartographerError
from causal_cartographer.core.values import parse_setting

PARTS = ("kind", "target", "on", "world", "since", "until")


def is_right(reading, expected):
    """Each variable that is set has a list of the values that count as right."""
    do = expected.get("do", {})
    return (
        all(getattr(reading, part) == expected.get(part) for part in PARTS)
        and reading.do.keys() == do.keys()
        and all(reading.do[name] in map(parse_setting, values) for name, values in do.items())
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    default = Path(__file__).with_name("ask_questions.json")
    parser.add_argument("file", type=Path, nargs="?", default=default)
    parser.add_argument("--model", default="local")
    parser.add_argument("--part", choices=["questions", "held_out"], default="questions")
    args = parser.parse_args()
    data = json.loads(args.file.read_text("utf-8"))
    right = 0
    with tempfile.TemporaryDirectory() as folder:
        graph = Path(folder, "graph.json")
        graph.write_text(json.dumps(data["atlas"]), "utf-8")
        with Atlas.open(Path(folder, "ask.atlas"), args.model) as atlas:
            atlas.import_graph(graph)
            for expected in data[args.part]:
                try:
                    reading = atlas.interpret(expected["question"])
                    passed, shown = is_right(reading, expected), reading.command
                except CartographerError as error:
                    passed, shown = False, error
                right += passed
                print("right" if passed else "WRONG", expected["question"], "=>", shown, flush=True)
            print(f"{right}/{len(data[args.part])} read correctly; {atlas.usage}")


if __name__ == "__main__":
    main()
