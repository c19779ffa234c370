"""The analyst's questions: concepts, drivers, effects, changes and disagreements."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from causal_cartographer.analysis.changes import Changes, find_changes, split_periods
from causal_cartographer.analysis.concept_edits import grouping_edit, vocabulary_edit
from causal_cartographer.analysis.concepts import Concept
from causal_cartographer.analysis.disagreements import (
    Disagreements,
    find_cases,
    place_fields,
    rank_cases,
)
from causal_cartographer.analysis.influences import Influences, Question, find_influences
from causal_cartographer.analysis.lookup import Coverage, Reach
from causal_cartographer.analysis.paths import Search, find_paths
from causal_cartographer.analysis.periods import part_of
from causal_cartographer.analysis.plots import plot_changes, plot_timeline
from causal_cartographer.analysis.timeline import Timeline, make_timeline
from causal_cartographer.analysis.vocabulary import read_vocabulary
from causal_cartographer.atlas.analysing import Analysing, checked_limit
from causal_cartographer.core.evidence import Evidence

_LEAST_FOR_A_CHANGE = 2


class Insights(Analysing):
    """None of these calls a language model. A `limit` of 0 or None gives everything."""

    def concepts(self) -> list[Concept]:
        """Every concept with its variables, those in the most documents first."""
        return self._finder().index.concepts(self.graph)

    def cover(self, name: str, *, reach: Reach = "concept") -> Coverage:
        """The variables that a name stands for.

        `reach` is "exact" for one variable, "concept" to add its synonyms and narrower kinds, or
        "broad" to add every name that has its words.
        """
        return self._finder().cover(name, reach)

    def drivers(
        self,
        name: str,
        *,
        compare: Sequence[str] = (),
        reach: Reach = "concept",
        limit: int | None = 15,
    ) -> Influences:
        """What the sources say moves `name`, ranked by independent sources.

        `compare` sets periods ("2019", "2020-03..2020-05") or groups ("FIELD=VALUE") side by side.
        """
        return self._influences(Question("drivers", self.cover(name, reach=reach)), compare, limit)

    def effects(
        self,
        name: str,
        *,
        on: str | None = None,
        compare: Sequence[str] = (),
        reach: Reach = "concept",
        limit: int | None = 15,
    ) -> Influences:
        """What the sources say `name` moves. With `on`, its effect on that alone, or the paths
        between the two if no source links them directly."""
        cause = self.cover(name, reach=reach)
        effect = None if on is None else self.cover(on, reach=reach)
        found = self._influences(Question("effects", cause, effect), compare, limit)
        if effect and not found.total and cause.variables != effect.variables:
            return replace(found, indirect=find_paths(self._ledger(), cause, effect, Search(3)))
        return found

    def changes(
        self, *, since: str | None = None, baseline: str | None = None, limit: int | None = 8
    ) -> Changes:
        """The concepts and links that are new, rising or fading, up to `limit` of each.

        Documents from `since` on (by default this view's, or else the latest month) are set against
        those before, back to `baseline`.
        """
        ledger = self._ledger(replace(self._any_support, since=None))
        since = str(since) if since else self._scope.since
        periods = split_periods(ledger.graph, since, baseline)
        least = self._scope.min_support or _LEAST_FOR_A_CHANGE
        return find_changes(ledger, self._finder().index, periods, least, checked_limit(limit))

    def timeline(
        self, names: Sequence[str], *, by: str | None = None, reach: Reach = "concept"
    ) -> Timeline:
        """Each name's share of the documents by day, month, quarter or year, and the crossings."""
        names = [names] if isinstance(names, str) else names
        covered = [self.cover(name, reach=reach) for name in dict.fromkeys(names)]
        return make_timeline(self.graph, covered, by)

    def plot(self, result: Changes | Timeline, path: str | os.PathLike[str]) -> Path:
        """Draw what `changes` or `timeline` gave, in a .png, .svg or .pdf file."""
        if isinstance(result, Timeline):
            plot_timeline(result, Path(path))
        else:
            plot_changes(result, Path(path))
        return Path(path)

    def disagreements(
        self, name: str | None = None, *, by: str | None = None, limit: int | None = 8
    ) -> Disagreements:
        """The links with opposite signs from independent sources, up to `limit` of each kind.

        `name` keeps those that touch it. `by` is the metadata field that tells places apart.
        """
        ledger = self._ledger(self._any_support)
        coverage = None if name is None else self.cover(name)
        links = (
            link
            for ends, link in ledger.graph.links.items()
            if not coverage or any(end in coverage.variables for end in ends)
        )
        claims = ledger.rolled_up(links, self._finder().index.concept_of)
        cases = find_cases(ledger, claims, place_fields(ledger.graph, by))
        least = self._scope.min_support
        supported = (c for c in cases if c.positive.sources + c.negative.sources >= least)
        return rank_cases(supported, coverage, checked_limit(limit))

    def edit_concept(self, names: Sequence[str], *, under: str | None) -> list[Concept]:
        """Put variables or whole concepts under a heading. With None, each stands alone."""
        finder = self._finder()
        names = [names] if isinstance(names, str) else names
        headings = {name: finder.heading(name) if under else None for name in names}
        variables = [
            finder.graph.variable(member)
            for name, heading in headings.items()
            for member in (finder.index.members[heading] if heading else [name])
        ]
        heading = under and (finder.heading(under) or under)
        edit = grouping_edit(heading, variables, list(filter(None, headings.values())))
        self._store.save(Evidence(edits=[edit]))
        finder = self._finder()
        now = dict.fromkeys(finder.index.concept_of[variable.name] for variable in variables)
        return [finder.index.concept(each, finder.graph) for each in now]

    def edit_vocabulary(self, path: str | os.PathLike[str]) -> list[Concept]:
        """Take concepts from the user's file, as one edit. It also governs later documents."""
        edit = vocabulary_edit(read_vocabulary(Path(path)))
        self._store.revision()  # refuses a missing atlas, which saving would create
        self._store.save(Evidence(edits=[edit]))
        finder = self._finder()
        return [finder.index.concept(heading, finder.graph) for heading in edit.subject]

    def _influences(
        self, question: Question, compare: Sequence[str], limit: int | None
    ) -> Influences:
        ledger = self._ledger(self._any_support)
        labels = [compare] if isinstance(compare, str) else dict.fromkeys(map(str, compare))
        parts = tuple(part_of(ledger.graph, label) for label in labels)
        question = replace(question, parts=parts, min_support=self._scope.min_support)
        concept_of = self._finder().index.concept_of
        return find_influences(ledger, concept_of, question, checked_limit(limit))
