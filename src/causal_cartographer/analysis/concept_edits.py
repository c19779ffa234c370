"""The user's corrections to concepts, as edits of kind "concept". There are two shapes:

- `subject` holds the documents' own names of some variables, and `detail["concept"]` the heading
  that they go under, or None if each stands alone. `detail["terms"]` lists the concepts that were
  moved whole, so that their future members follow.
- `detail["vocabulary"]` maps headings to terms, and `subject` lists the headings. A term takes in
  every name that is a kind of it.
"""

from collections.abc import Iterable

from causal_cartographer.core.evidence import Edit
from causal_cartographer.core.graph import Variable
from causal_cartographer.errors import InputError

Vocabulary = dict[str, list[str]]


def grouping_edit(heading: str | None, variables: Iterable[Variable], terms: list[str]) -> Edit:
    if heading is not None and not heading.strip():
        raise InputError('The heading is empty. Give one, such as "housing demand".')
    own_names = dict.fromkeys(name for each in variables for name in (each.name, *each.aliases))
    if not own_names:
        raise InputError("No name was given. Give the variables or concepts to move.")
    detail = {"concept": heading and heading.strip(), "terms": terms}
    return Edit("concept", tuple(own_names), detail=detail)


def vocabulary_edit(vocabulary: Vocabulary) -> Edit:
    return Edit("concept", tuple(vocabulary), detail={"vocabulary": vocabulary})


def terms_of(edit: Edit) -> list[tuple[str, str]]:
    """The terms that an edit puts under a heading, each with that heading."""
    if "vocabulary" in edit.detail:
        entries = edit.detail["vocabulary"].items()
        return [(term, heading) for heading, terms in entries for term in (heading, *terms)]
    heading = edit.detail.get("concept")
    return [(term, heading) for term in edit.detail.get("terms", ())] if heading else []
