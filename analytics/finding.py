from typing import Any, Protocol

import polars as pl


class Finding(Protocol):
    """What a study found. The module of the same name in `analytics.sections` puts it on the page."""

    def tables(self) -> dict[str, pl.DataFrame]:
        """Result files by name, without `.tsv`."""

    def summary(self) -> dict[str, Any]:
        """Keys for the top level of summary.json."""
