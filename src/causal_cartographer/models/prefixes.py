"""The engine's state after reading a fixed prefix, kept on disk so that it is read only once.

A prefix is read on its own before it is saved, so a file holds instructions and examples, and
never a document. Files are only a cache: whatever goes wrong with one, the prefix is read again.
"""

import hashlib
import secrets
import shutil
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from causal_cartographer.errors import ModelError
from causal_cartographer.models.engine import Engine

MOST_BYTES = 2 * 10**9  # the default model's state takes 74 kB a token
_END = "END-OF-THE-FIXED-PREFIX"


class SavedPrefixes:
    def __init__(self, engine: Engine, folder: Path) -> None:
        self._engine = engine
        self._folder = folder
        self._in_slot: list[dict[str, str]] | None = None
        self._intact: set[Path] = set()

    def switch_to(self, messages: list[dict[str, str]], settings: dict[str, Any]) -> int:
        """Put this prefix in the engine's slot. Gives the number of tokens that had to be read."""
        if messages == self._in_slot:
            return 0
        self._in_slot, read = None, 0
        with suppress(OSError, ModelError):
            chat = {"messages": [*messages, {"role": "user", "content": _END}], **settings}
            text = self._engine.post("/apply-template", chat)["prompt"].partition(_END)[0]
            key = hashlib.sha256(f"{self._engine.fingerprint}\n{text}".encode()).hexdigest()[:32]
            if not any(self._restore(file) for file in self._folder.glob(f"{key}-*.state")):
                done = self._engine.post("/completion", {"prompt": text, "n_predict": 1})
                read = done["timings"]["prompt_n"]
                self._save(key)
        self._in_slot = messages
        return read

    def _restore(self, file: Path) -> bool:
        # The engine would take damaged numbers as they are, so the name carries a checksum.
        with suppress(OSError, ModelError):
            if file in self._intact or file.stem.endswith(_checksum(file)):
                self._engine.post("/slots/0?action=restore", {"filename": file.name})
                self._intact.add(file)
                with suppress(OSError):
                    file.touch()
                return True
        with suppress(OSError):
            file.unlink()
        return False

    def _save(self, key: str) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        if shutil.disk_usage(self._folder).free < MOST_BYTES:
            return
        unfinished = self._folder / f"{secrets.token_hex(8)}.partial"
        try:
            self._engine.post("/slots/0?action=save", {"filename": unfinished.name})
            name = f"{key}-{_checksum(unfinished)}.state"
            self._intact.add(unfinished.replace(self._folder / name))
        finally:
            unfinished.unlink(missing_ok=True)
        self._drop_least_used()

    def _drop_least_used(self) -> None:
        total = 0
        for file in sorted(self._folder.iterdir(), key=lambda file: -file.stat().st_mtime_ns):
            total += file.stat().st_size
            if total > MOST_BYTES:
                file.unlink(missing_ok=True)


def _checksum(path: Path) -> str:
    total = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            total = zlib.crc32(block, total)
    return f"{total:08x}"
