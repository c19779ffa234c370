"""A merge that builds on the last one must give what a merge of everything gives."""

import itertools
import random
import zlib
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from causal_cartographer.core.evidence import Claim, Definition, Document, Evidence, Source, Verdict
from causal_cartographer.core.names import name_key
from causal_cartographer.core.walks import distances
from causal_cartographer.errors import BudgetError
from causal_cartographer.extraction import merging
from causal_cartographer.extraction.name_guards import acronym, family, why_different
from causal_cartographer.extraction.name_judge import LEAST_SIMILARITY, has_same_words, judge
from causal_cartographer.extraction.proposals import NEAREST
from causal_cartographer.models.model import Model
from causal_cartographer.store.database import Database
from causal_cartographer.store.evidence_store import EvidenceStore
from causal_cartographer.store.name_index import NameIndex
from causal_cartographer.store.vectors import StoredVectors
from support import ScriptedBackend, WordEmbedder

KINDS = ["", "crude", "brent", "palm", "fish", "light crude", "total", "US", "2020", "urban"]
NAMES = [f"{kind} oil {what}".strip() for kind in KINDS for what in ("prices", "price levels")]
NAMES += ["prices of crude oil", "COP", "rain", "motor van sales", "light motor van sales"]
numbers = itertools.count()


def usually_yes(request):
    return "yes" if zlib.crc32(request.user.encode()) % 4 else "no"


class Session:
    """An open atlas, with no more than merging needs."""

    def __init__(self, path=None):
        self.path = path or Path(f"{next(numbers)}.atlas")
        self.store = EvidenceStore(Database(self.path))
        self.vectors = StoredVectors(self.store.database, "words", WordEmbedder().embed)
        with self.store.database.writing() as connection:
            pass
        connection.execute("PRAGMA synchronous = OFF")  # thousands of commits, none precious

    def read(self, world, *names):
        claims = [Claim(*ends, world) for ends in itertools.pairwise(names)]
        self.store.save(Evidence([Source(Document(world))], [Definition(names[0], world)], claims))

    def merge(self, script=usually_yes):
        return merging.merge_names(
            self.store, script and Model(ScriptedBackend(script)), self.vectors
        )

    def close(self):
        self.store.database.close()


def by_definition(evidence):
    """The verdicts, from all pairs of names and nothing stored."""
    imported = {name_key(d.name) for d in evidence.definitions if d.world is None}
    read = {name_key(name) for c in evidence.claims for name in (c.cause, c.effect)} - imported
    close = {}
    for pair in itertools.combinations(sorted(read | imported), 2):
        first, second = WordEmbedder().embed(pair).astype(np.float16).astype(float)
        similarity = round(float(first @ second), 4)
        is_acronym = acronym(pair[0]) == pair[1] or acronym(pair[1]) == pair[0]
        if (is_acronym or similarity >= LEAST_SIMILARITY) and read & set(pair):
            close |= {} if why_different(*pair) else {pair: similarity}
    verdicts, turns = set(), Counter()
    for pair in sorted(close, key=lambda pair: (-close[pair], pair)):
        if has_same_words(*pair) or max(turns[name] for name in pair) < NEAREST:
            verdicts.add(judge(*pair, close[pair], Model(ScriptedBackend(usually_yes))))
        turns.update(() if has_same_words(*pair) else pair)
    same = [{v.first, v.second} for v in verdicts if v.same]
    for name in read | imported:
        group = distances([name], lambda n: [m for ends in same if n in ends for m in ends])
        verdicts |= {Verdict(name, n, False) for n in group if name < n and why_different(name, n)}
    return verdicts


def change(session, rng):
    """One of all the ways in which an atlas's names can change."""
    world, names = f"w{rng.randrange(7)}", rng.sample(NAMES, rng.randint(2, 4))
    match rng.choice(["read"] * 8 + ["remove"] * 3 + ["import", "elsewhere", "undone", "no model"]):
        case "read":
            session.read(world, *names)
        case "remove":
            session.store.remove([world])
        case "import":
            session.store.save(Evidence(definitions=[Definition(name) for name in names]))
        case "elsewhere":
            with closing(Session(session.path)) as other:
                other.read(world, *names)
                other.merge(rng.choice([None, usually_yes]))
        case "undone":
            with suppress(KeyError), session.store.changing():
                session.read(world, *names)
                session.merge()
                raise KeyError
        case "no model":
            session.read(world, *names)
            session.merge(None)


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(st.integers(0, 10**6))
def test_after_any_changes_the_verdicts_are_those_of_a_whole_merge(seed):
    rng = random.Random(seed)
    with closing(Session()) as session:
        for _ in range(14):
            for _ in range(rng.choice([1, 1, 2])):
                change(session, rng)
            assert session.merge() == 0
            evidence = session.store.load()
            assert set(evidence.verdicts) == by_definition(evidence)
        with closing(Session()) as fresh:
            evidence.verdicts = []
            fresh.store.save(evidence)
            fresh.merge()
            assert fresh.store.load().verdicts == session.store.load().verdicts


def test_one_more_document_costs_the_same_in_a_larger_atlas(monkeypatch):
    def work(size):
        """The names normalised, and the hundreds of steps that SQLite took."""
        keys, steps = [], []
        with closing(Session()) as session:
            kinds = (f"{kind} oil {i}" for i in range(size) for kind in ("crude", "brent"))
            session.read("first", *kinds, "brent oil prices")
            session.merge()
            monkeypatch.setattr(merging, "name_key", lambda n: keys.append(n) or name_key(n))
            with session.store.database.reading() as connection:
                connection.set_progress_handler(lambda: steps.append(1), 100)
            session.read("second", "crude oil prices", "rain")
            session.merge()
            counts = len(keys), len(steps)
            assert len(session.store.load().verdicts) == size + 1
        return counts

    small, large = work(10), work(300)
    assert small[0] == large[0] == 2 and large[1] <= small[1] + 2


@pytest.mark.parametrize("is_another_program", [True, False])
def test_what_is_added_while_the_model_judges_is_merged_next_time(is_another_program):
    with closing(Session()) as session, closing(Session(session.path)) as other:
        meanwhile = other if is_another_program else session

        def busy(request):
            meanwhile.read("late", "palm oil prices", "fish oil prices")
            meanwhile.merge()
            return usually_yes(request)

        session.read("w1", "crude oil prices", "rain")
        session.merge()
        session.read("w2", "brent oil prices", "rain")
        session.merge(busy)
        session.merge()
        assert set(session.store.load().verdicts) == by_definition(session.store.load())


@pytest.mark.parametrize("is_stopped", [False, True])
def test_the_merge_that_ends_last_does_not_undo_another_programs(is_stopped):
    with closing(Session()) as session, closing(Session(session.path)) as other:

        def busy(request):
            other.read("late", "palm oil prices", "rain")
            other.merge()
            return BudgetError("Spent.") if is_stopped else usually_yes(request)

        session.read("w", "crude oil prices", "brent oil prices")
        with suppress(BudgetError):
            assert session.merge(busy) == 0
        evidence = session.store.load()
        assert set(evidence.verdicts) == by_definition(evidence) and len(evidence.verdicts) == 3


@pytest.mark.parametrize("during", ["embedding", "judging"])
def test_a_document_that_another_program_removes_meanwhile_leaves_no_name(during):
    with closing(Session()) as session, closing(Session(session.path)) as other:

        def removing(work):
            def after_removal(given):
                other.store.remove(["gone"])
                other.merge(None)
                return work(given)

            return after_removal

        session.read("gone", "crude oil prices", "rain")
        session.merge()
        session.read("kept", "brent oil prices", "rain")
        if during == "embedding":
            session.vectors.embed_once = removing(session.vectors.embed_once)
        assert session.merge(removing(usually_yes) if during == "judging" else usually_yes) == 0
        assert NameIndex(session.store).indexed_keys() == {"brent oil price", "rain"}
        assert not session.store.load().verdicts


def test_a_merge_that_was_stopped_is_finished_by_the_next():
    with closing(Session()) as session:
        session.read("w1", "crude oil prices", "rain")
        session.merge()
        session.read("w2", "brent oil prices", "palm oil prices")
        with pytest.raises(BudgetError):
            session.merge(lambda request: BudgetError("Spent."))
        assert session.merge(None) == 3
        assert session.merge() == 0
        assert set(session.store.load().verdicts) == by_definition(session.store.load())


def test_an_imported_verdict_is_taken_up_or_dropped():
    with closing(Session()) as session:
        session.read("w", "crude oil prices", "brent oil prices")
        session.merge(None)
        given_verdict = Verdict("brent oil price", "crude oil price", True, 0.9)
        session.store.save(Evidence(verdicts=[given_verdict, Verdict("a", "b", True)]))
        assert session.merge(None) == 0
        assert session.store.load().verdicts == [given_verdict]


WORDS = "us new york texas 2020 5 urban rural oil price demand of total activity non to and".split()
keys = st.lists(st.sampled_from(WORDS), min_size=1, max_size=3).map(" ".join).map(name_key)


@settings(max_examples=300)
@given(keys, keys)
def test_the_guards_keep_names_of_different_families_apart(first, second):
    assert family(first) == family(second) or why_different(first, second)
