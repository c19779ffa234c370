"""The public facade. It only delegates, and each of its modules holds one group of methods."""

from causal_cartographer.atlas.adding import Adding
from causal_cartographer.atlas.asking import Asking
from causal_cartographer.atlas.benchmarking import Benchmarking
from causal_cartographer.atlas.browsing import Browsing
from causal_cartographer.atlas.editing import Editing
from causal_cartographer.atlas.exchanging import Exchanging
from causal_cartographer.atlas.insights import Insights
from causal_cartographer.atlas.searching import Searching
from causal_cartographer.atlas.structure import Structure


class Atlas(
    Adding, Browsing, Searching, Editing, Asking, Insights, Structure, Exchanging, Benchmarking
):
    """A causal map in one SQLite file. Start with `Atlas.open`."""
