"""A graph in the languages of drawing tools: DOT, DAGitty and Mermaid.

Each has its own way to keep a name from being read as syntax or markup.
"""

import re
from collections.abc import Callable, Iterable

from causal_cartographer.core.graph import Graph, Link
from causal_cartographer.core.text import one_line

_SIGNS = {1: "+", -1: "−", None: ""}
_COLOURS = {1: "#0072b2", -1: "#d55e00", None: "#777777"}  # apart for colour-blind readers too
# All but plain words and punctuation; what starts a Markdown list; and "direction", which
# Mermaid takes for a statement even inside quotes.
_MERMAID_SYNTAX = re.compile(r"[^\w ,.'()/−-]|_|^-|(?<=[0-9])[.)](?= |$)|(?<=direction) ")


def distinct(names: Iterable[str], spell: Callable[[str], str]) -> dict[str, str]:
    """Each name as a format can spell it, with a number where two would come out the same."""
    spelt = {name: spell(name) for name in names}
    taken = {name for name, spelling in spelt.items() if name == spelling}
    for name, spelling in spelt.items():
        if name != spelling:
            number = 1
            while spelt[name] in taken:
                number += 1
                spelt[name] = f"{spelling} ({number})"
            taken.add(spelt[name])
    return spelt


def write_dot(graph: Graph) -> str:
    """Assumed links are dashed, and a link is thicker the more sources it has."""
    ids = {name: _dot_text(id_) for name, id_ in distinct(graph.variables, one_line).items()}
    lines = ["digraph {", "  rankdir=LR;", "  node [shape=box, style=rounded];"]
    # As the default label, an id would have its escapes and "&lt;" misread, and a first "%" too.
    lines += [
        f"  {id_} [label={id_.replace('&', '&amp;')}];" if set(id_) & set("&%\\") else f"  {id_};"
        for id_ in ids.values()
    ]
    for link in graph.links.values():
        parts = {
            "label": _sign_label(link),
            "color": _COLOURS[link.sign],
            "style": "dashed" if link.assumed else "solid",
            "penwidth": min(max(link.support, 1), 5),
            "sign": link.sign or "",
            "support": link.support,
            "belief": link.belief,
        }
        attributes = ", ".join(f'{key}="{part}"' for key, part in parts.items() if part != "")
        lines.append(f"  {ids[link.cause]} -> {ids[link.effect]} [{attributes}];")
    return "\n".join([*lines, "}\n"])


def _dot_text(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def write_dagitty(graph: Graph) -> str:
    """Arrows alone, as DAGitty has no signs. A confounder that a model assumed is `latent`."""
    spelt = distinct(graph.variables, _dagitty_name)
    ids = {name: '"' + id_.replace('"', '\\"') + '"' for name, id_ in spelt.items()}
    lines = [id_ + (" [latent]" if _is_latent(graph, name) else "") for name, id_ in ids.items()]
    lines += [f"{ids[cause]} -> {ids[effect]}" for cause, effect in graph.links]
    return "\n".join(["dag {", *lines, "}\n"])


def _dagitty_name(name: str) -> str:
    """A last backslash would escape the closing quote, and "graph" names the graph itself."""
    text = one_line(name)
    return text + " " if text.endswith("\\") or text == "graph" else text


def _is_latent(graph: Graph, name: str) -> bool:
    links = [graph.links[name, child] for child in graph.children(name)]
    unseen = not graph.worlds_of(name) and not graph.parents(name)
    return unseen and bool(links) and all(link.assumed for link in links)


def write_mermaid(graph: Graph) -> str:
    ids = {name: f"n{number}" for number, name in enumerate(graph.variables)}
    lines = [f'  {id_}["{_mermaid_text(name)}"]' for name, id_ in ids.items()]
    for link in graph.links.values():
        label = f'|"{_mermaid_text(text)}"|' if (text := _sign_label(link)) else ""
        lines.append(
            f"  {ids[link.cause]} {'-.->' if link.assumed else '-->'}{label} {ids[link.effect]}"
        )
    return "\n".join(["flowchart LR", *lines]) + "\n"


def _mermaid_text(text: str) -> str:
    return _MERMAID_SYNTAX.sub(lambda found: f"#{ord(found[0])};", one_line(text))


def _sign_label(link: Link) -> str:
    return f"{_SIGNS[link.sign]} contested".strip() if link.contested else _SIGNS[link.sign]
