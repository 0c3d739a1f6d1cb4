"""The one exception that is shown to users without a traceback."""


class InputError(ValueError):
    """Something the user supplied cannot be used. The message names the cause and the remedy."""
