"""Fetch model weights once into the user's cache folder. After that, no network is needed."""

import errno
import hashlib
import logging
import os
import shutil
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from causal_cartographer.errors import ModelSetupError, ModelUnavailableError

log = logging.getLogger(__name__)

_READY_MADE = ("ggml-org/SmolLM3-3B-GGUF", "SmolLM3-Q4_K_M.gguf")
_ORIGINAL = "HuggingFaceTB/SmolLM3-3B"
_ORIGINAL_FILES = (
    "config.json",
    "tokenizer.json",
    "chat_template.jinja",
    "model-00001-of-00002.safetensors",
    "model-00002-of-00002.safetensors",
)
_CONVERTED = "SmolLM3-Q4_0.gguf"
_GB = 10**9


class _RefusedError(ModelUnavailableError):
    """The hub answered, and will not give this file."""


def cache_folder() -> Path:
    return Path(os.environ.get("CTG_CACHE_DIR") or user_cache_path("causal-cartographer"))


def thread_limit() -> int | None:
    """The cores that local models may use, if the user has said."""
    setting = os.environ.get("CTG_THREADS", "")
    if setting and not (setting.isdecimal() and int(setting) > 0):
        raise ModelSetupError(f'CTG_THREADS is "{setting}". Set it to a whole number above 0.')
    return int(setting) if setting else None


def fingerprint(path: Path) -> str:
    """Tells model files apart without reading all of one."""
    size = path.stat().st_size
    digest = hashlib.sha256(str(size).encode())
    with path.open("rb") as file:  # fine-tunes of one model share a header and a size
        for part in range(64):
            file.seek(size * part // 64)
            digest.update(file.read(2**16))
    return digest.hexdigest()[:12]


def default_model_on_disk() -> Path | None:
    paths = (cache_folder() / name for name in (_READY_MADE[1], _CONVERTED))
    return next((path for path in paths if path.is_file()), None)


def default_model_file() -> Path:
    """SmolLM3-3B as a GGUF file: the ready-made one, or else converted from the original."""
    if found := default_model_on_disk():
        return found
    with _staging("language-model") as staging:
        if found := default_model_on_disk():  # another process fetched it while this one waited
            return found
        _need_space(2.1 * _GB)
        log.info("Fetching SmolLM3-3B (1.9 GB) into %s. This happens once.", cache_folder())
        try:
            return _download(*_READY_MADE, staging).replace(cache_folder() / _READY_MADE[1])
        except _RefusedError:
            log.info("The ready-made file is refused, so the original (6.2 GB) will be converted.")
        return _convert_original(staging)


def hub_file(repository: str, name: str, size: int) -> Path:
    """A smaller model's file, of about `size` bytes."""
    target = cache_folder() / repository.replace("/", "--") / name
    if not target.is_file():
        with _staging(target.name) as staging:
            if not target.is_file():
                _need_space(size)
                target.parent.mkdir(parents=True, exist_ok=True)
                _download(repository, name, staging).replace(target)
    return target


def _convert_original(staging: Path) -> Path:
    from rich.console import Console
    from rich.progress import Progress

    from causal_cartographer.models.convert import convert_smollm3

    (staging / _CONVERTED).unlink(missing_ok=True)
    _need_space(8.2 * _GB - sum(path.stat().st_size for path in staging.glob("*.safetensors")))
    for name in _ORIGINAL_FILES:
        _download(_ORIGINAL, name, staging)
    with Progress(console=Console(stderr=True)) as progress:
        task = progress.add_task("Converting")
        try:
            convert_smollm3(
                staging,
                staging / _CONVERTED,
                lambda done, total: progress.update(task, completed=done, total=total),
            )
        except (ValueError, KeyError, struct.error) as error:
            shutil.rmtree(staging)
            raise ModelUnavailableError(
                f"The files from {_ORIGINAL} could not be converted ({error}). "
                "They were deleted: run this again to fetch them anew."
            ) from error
    with (staging / _CONVERTED).open("rb+") as file:
        os.fsync(file.fileno())
    return (staging / _CONVERTED).replace(cache_folder() / _CONVERTED)


@contextmanager
def _staging(name: str) -> Iterator[Path]:
    """A locked folder for unfinished work. After a failure it stays, so finished parts are kept."""
    folder = cache_folder() / f"{name}.partial"
    try:
        cache_folder().mkdir(parents=True, exist_ok=True)
        with FileLock(cache_folder() / f"{name}.lock"):
            folder.mkdir(exist_ok=True)
            for leftover in folder.rglob("*.incomplete"):  # of a download that was killed
                leftover.unlink()
            yield folder
            shutil.rmtree(folder)
    except OSError as error:
        raise ModelUnavailableError(
            f"Could not write to {cache_folder()}: {error.strerror or error}. "
            "Set CTG_CACHE_DIR to a folder with room."
        ) from error


def _need_space(size: float) -> None:
    free = shutil.disk_usage(cache_folder()).free
    if free < size:
        raise ModelUnavailableError(
            f"The model needs {size / _GB:.1f} GB in {cache_folder()}, and {free / _GB:.1f} GB is "
            "free. Free some space, or set CTG_CACHE_DIR to a folder with room."
        )


def _download(repository: str, name: str, folder: Path) -> Path:
    from huggingface_hub import hf_hub_download

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        return Path(hf_hub_download(repository, name, local_dir=folder))
    except Exception as error:  # the hub raises its own errors, its HTTP client's and OSError
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EACCES):
            raise
        causes = (error, error.__cause__)
        statuses = {getattr(getattr(e, "response", None), "status_code", None) for e in causes}
        refused = bool(statuses & {401, 403, 404, 410})
        reason = "the hub refused it" if refused else type(error.__cause__ or error).__name__
        raise (_RefusedError if refused else ModelUnavailableError)(
            f"Could not download {name} from {repository} ({reason}). Check the connection and "
            "run this again, or copy another machine's cache folder to CTG_CACHE_DIR."
        ) from error
