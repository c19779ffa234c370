"""Precision and recall of merging on labelled pairs of names, as shipped and cross-validated.

The file has a line {"a", "b", "same"} for each pair. The fitted weights are printed, for
`name_judge.py`; each is fitted with its threshold, which aims at a precision of 0.96.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

from causal_cartographer import Atlas
from causal_cartographer.core.names import name_key
from causal_cartographer.extraction import name_judge
from causal_cartographer.extraction.name_guards import why_different

AIM = 0.96


def measure(pair: dict, atlas: Atlas) -> tuple[bool, tuple[float, ...] | None]:
    """The shipped verdict, and the features if it was the model's to give."""
    first, second = sorted(name_key(pair[end]) for end in "ab")
    if first == second:
        return True, None
    similarity = float(atlas._vectors.embed([first, second]).prod(axis=0).sum())
    if similarity < name_judge.LEAST_SIMILARITY or why_different(first, second):
        return False, None
    if name_judge.has_same_words(first, second):
        return True, None
    yes = atlas._model.choose(name_judge.request(first, second)).probabilities["yes"]
    verdict = name_judge.judge(first, second, similarity, atlas._model)
    return bool(verdict.same), name_judge.features(first, second, similarity, yes)


def fit(features: np.ndarray, asked: np.ndarray, said: np.ndarray, truth: np.ndarray) -> np.ndarray:
    regression = LogisticRegression(C=10).fit(features[asked], truth[asked])
    scores = regression.decision_function(features)
    cuts = [0.0, *sorted(score + 1e-6 for score in scores[asked] if score > 0)]
    cut = next((c for c in cuts if truth[np.where(asked, scores > c, said)].mean() >= AIM), 0.0)
    return np.append(regression.coef_[0], regression.intercept_[0] - cut)


def figures(said: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    return {"precision": round(truth[said].mean(), 3), "recall": round(said[truth].mean(), 3)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--model", default="local")
    parser.add_argument("--show", action="store_true", help="list the wrong verdicts")
    args = parser.parse_args()
    pairs = [json.loads(line) for line in args.pairs.read_text("utf-8").splitlines()]
    with Atlas.open("unused.atlas", args.model) as atlas:
        measured = [measure(pair, atlas) for pair in pairs]
    truth = np.array([pair["same"] for pair in pairs])
    said = np.array([same for same, _ in measured])
    asked = np.array([signs is not None for _, signs in measured])
    features = np.array([signs or (0, 0, 0) for _, signs in measured])
    crossed = said.copy()
    for train, test in StratifiedKFold(10, shuffle=True, random_state=0).split(features, truth):
        weights = fit(features[train], asked[train], said[train], truth[train])
        decided = features[test] @ weights[:-1] + weights[-1] > 0
        crossed[test] = np.where(asked[test], decided, said[test])
    for pair, (same, signs) in zip(pairs, measured, strict=True):
        if args.show and same != pair["same"]:
            print(json.dumps(pair), signs)
    result = {
        "pairs": len(pairs),
        "asked": int(asked.sum()),
        "shipped": figures(said, truth),
        "cross_validated": figures(crossed, truth),
        "weights": fit(features, asked, said, truth).round(2).tolist(),
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
