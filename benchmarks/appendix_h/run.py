"""The paper's appendix H: recover a known graph of 20 variables from ten articles.

An extracted variable stands for the true one whose listed wordings are closest to its name, if
they share at least half of their words (Dice). As in the paper, a true variable that comes out
split in several costs variable precision, and links are compared between true variables. A link
with an end that matches nothing is wrong.
"""

import argparse
import json
import tempfile
from pathlib import Path

from causal_cartographer import Atlas, Document
from causal_cartographer.core.names import name_key

HERE = Path(__file__).parent


def true_variable(name: str, wordings: dict[str, list[str]]) -> str | None:
    def likeness(wording: str) -> float:
        a, b = set(name_key(name).split()), set(name_key(wording).split())
        return 2 * len(a & b) / (len(a) + len(b))

    scores = {true: max(map(likeness, [true, *others])) for true, others in wordings.items()}
    best = [true for true, score in scores.items() if score == max(scores.values()) >= 0.5]
    return best[0] if len(best) == 1 else None


def figures(right: int, found: int, true: int) -> dict[str, float]:
    shares = (right / (found or 1), right / true, 2 * right / (found + true))
    return dict(zip(("precision", "recall", "f1"), (round(s, 3) for s in shares), strict=True))


def run(version: str, args: argparse.Namespace) -> dict[str, object]:
    truth = json.loads((HERE / f"{version}.json").read_text("utf-8"))
    articles = [Document(each["id"], each["text"], each["title"]) for each in truth["articles"]]
    with tempfile.TemporaryDirectory() as folder, Atlas.open(f"{folder}/a", args.model) as atlas:
        atlas.add(articles, reader=args.reader)
        stated = [link for link in atlas.graph.links.values() if not link.assumed]
    names = {name for link in stated for name in (link.cause, link.effect)}
    matched = {name: true_variable(name, truth["variables"]) for name in names}
    found = {
        (matched[link.cause] or f"?{link.cause}", matched[link.effect] or f"?{link.effect}"): link
        for link in stated
    }
    signs = {(cause, effect): sign for cause, effect, sign in truth["links"]}
    right = found.keys() & signs.keys()
    if args.show:
        for ends in sorted(found.keys() ^ signs.keys()):
            print(
                "wrong" if ends in found else "missed",
                ends,
                ends in found and found[ends].evidence[0].quote,
            )
    variables = set(filter(None, matched.values()))
    return {
        "version": version,
        "variables": figures(len(variables), len(names), len(truth["variables"])),
        "links": figures(len(right), len(found), len(signs)),
        "right_signs": round(
            sum(found[ends].sign == signs[ends] for ends in right) / len(right), 3
        ),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="local")
    parser.add_argument("--reader", choices=["sentence", "document", "agent"])
    parser.add_argument("--show", action="store_true", help="list wrong and missed links")
    arguments = parser.parse_args()
    for each in ("standard", "randomised"):
        print(json.dumps(run(each, arguments)), flush=True)
