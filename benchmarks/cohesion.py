"""How well an atlas hangs together: recurring variables, direction words in names, and hubs."""

import argparse
import json
import re

from causal_cartographer import Atlas
from causal_cartographer.core.names import is_generic

# Kept apart from the list that the reader strips, so that this can find what that one misses.
DIRECTION = re.compile(
    r"\b(?:high(?:er)?|low(?:er)?|ris(?:e|es|ing)|fall\w*|increas\w+|decreas\w+|declin\w+|drop\w*"
    r"|reduc\w+|weak\w*|strong\w*|strength\w*|slow\w*|soft(?:er|ness|ening)?|more|less|fewer|up"
    r"|down|improv\w+|worse\w*|surg(?:e|es|ing)|cuts?|gains?|rais\w+|boost\w*|elevated|growing)\b"
)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("atlas")
with Atlas.open(parser.parse_args().atlas, "none") as atlas:
    graph = atlas.graph
names = list(graph.variables)
claimed_in = {name: set() for name in names}
for ends, link in graph.links.items():
    for end in ends:
        claimed_in[end] |= link.worlds
degree = {name: len(graph.parents(name)) + len(graph.children(name)) for name in names}
ranked = sorted(names, key=lambda name: -degree[name])
shares = {
    "in_two_documents": sum(len(graph.worlds_of(name)) > 1 for name in names),
    "in_claims_of_two_documents": sum(len(worlds) > 1 for worlds in claimed_in.values()),
    "with_direction_word": sum(bool(DIRECTION.search(name.lower())) for name in names),
}
result = {
    "variables": len(names),
    "links": len(graph.links),
    **{label: round(count / len(names), 3) for label, count in shares.items()},
    "hubs": {name: degree[name] for name in ranked[:10]},
    "largest_generic": {name: degree[name] for name in list(filter(is_generic, ranked))[:3]},
}
print(json.dumps(result))
