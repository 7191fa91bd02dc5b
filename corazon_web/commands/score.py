def score() -> None:
    """Score predictions that were made elsewhere."""
