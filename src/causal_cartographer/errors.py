"""The errors that users see. Each message is one line that names the cause and the fix."""


class CartographerError(Exception):
    """The base of every error that this package raises on purpose."""


class InputError(CartographerError):
    """A file, name, value or option cannot be used as given."""


class NotFoundError(InputError):
    """No variable or world has this name. `nearest` holds the closest ones."""

    def __init__(self, message: str, nearest: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.nearest = nearest


class StorageError(CartographerError):
    """The atlas file could not be read or written. What it held before is intact."""


class ModelError(CartographerError):
    """One call gave no usable reply. Other calls may still succeed."""


class ModelUnavailableError(CartographerError):
    """No further call can succeed, so the run stops. Not a `ModelError`, which runs survive."""


class ModelSetupError(ModelUnavailableError, InputError):
    """The model was asked for wrongly: an unknown name, or a missing or bad key."""


class BudgetError(ModelUnavailableError):
    """The next call would pass the limit on cost or tokens."""
