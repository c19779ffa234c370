"""A model that leaves a record of what it did in which process, and the set-up of test workers."""

import os
import time
import zlib
from pathlib import Path

from causal_cartographer import Document
from causal_cartographer.cluster import worker
from causal_cartographer.errors import ModelError
from causal_cartographer.models import specs
from causal_cartographer.models.backend import Reply
from support import WordEmbedder
from support.gate import PatternGate

WORKER_KEY = "the-workers-own-key"
_CAUSES = [f"{kind} oil prices" for kind in ("crude", "brent", "spot", "palm", "olive", "fish")]
_EFFECTS = ["rural home sales", "rural house sales", "diesel costs", "freight rates"]


def dask_setup(_):
    """Dask runs this in each worker as it starts. It does there what conftest.py does here."""
    for name in list(os.environ):
        if name.startswith(("CTG_", "OPENAI_", "ANTHROPIC_", "OLLAMA_")):
            del os.environ[name]
    os.environ.update(HF_HUB_OFFLINE="1", CTG_API_KEY=WORKER_KEY)
    worker.EnglishGate, specs.LocalEmbedder = PatternGate, WordEmbedder


def documents(count):
    def claim(number):
        return f"Higher {_CAUSES[number % 6]} raised {_EFFECTS[number // 6 % 4]} to ${number}."

    return [Document(f"d{n:02}", f"{claim(n)} Wages fell. {claim(n + 31)}") for n in range(count)]


class RecordedBackend:
    """Its reply depends on the request alone. A request with the words `dies_once` ends its process
    the first time, with `dies` every time, and with `waits` hangs until `release`."""

    identity = "recorded"
    is_small = True

    def __init__(self, folder, concurrency=1, **triggers):
        self.folder, self.concurrency, self.triggers = (
            Path(folder).absolute(),
            concurrency,
            triggers,
        )
        self.folder.mkdir(exist_ok=True)
        self.is_loaded = False

    def complete(self, request):
        if not self.is_loaded:
            self.is_loaded = True
            self._record("load")
        self._record("call", request.user)
        said = {name for name, words in self.triggers.items() if words in request.user}
        if "dies" in said or ("dies_once" in said and not self.events("death")):
            self._record("death")
            os._exit(1)
        if "fails" in said:
            raise ModelError("It broke.")
        if "crashes" in said:
            raise ZeroDivisionError(request.user)
        deadline = time.monotonic() + 60
        while "waits" in said and not self.events("release") and time.monotonic() < deadline:
            time.sleep(0.02)
        return _reply(request)

    def close(self):
        if self.is_loaded:
            self._record("close")

    def release(self):
        self._record("release")

    def events(self, kind):
        """The process and the words of each."""
        path = self.folder / kind
        lines = path.read_text("utf-8").splitlines() if path.exists() else []
        return [(int(pid), words) for pid, _, words in (line.partition(" ") for line in lines)]

    def _record(self, kind, words=""):
        with (self.folder / kind).open("a", encoding="utf-8") as file:
            file.write(f"{os.getpid()} {' '.join(words.split())}\n")


def _reply(request):
    chance = zlib.crc32(request.user.encode())
    if request.choices == ("yes", "no"):
        yes = 0.3 + chance % 70 / 100
        return Reply("yes", "complete", {"yes": yes, "no": 1 - yes}, 20, output_tokens=1)
    if request.choices:
        return Reply(request.choices[chance % len(request.choices)], input_tokens=20)
    return Reply(f"Answer: {('up', 'down')[chance % 2]}", input_tokens=20, output_tokens=3)
