class InputError(ValueError):
    """The user's file or recipe cannot be used. The message names the cause and the way out.

    Every other exception is a failure of ours, and is reported as one.
    """
