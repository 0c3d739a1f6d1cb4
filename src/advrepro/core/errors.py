"""The exceptions that are shown to users without a traceback."""


class InputError(ValueError):
    """Something the user supplied cannot be used. The message names the cause and the remedy."""


class NonFiniteModelError(InputError):
    """A model's logits are NaN or infinite, as after training that diverged."""
