from collections.abc import Iterable, Sequence
from typing import Any

import polars as pl

from analytics.table import made_unique


def frame_of(ids: pl.Series, named_columns: Iterable[tuple[str, Any]]) -> pl.DataFrame:
    columns: Sequence[tuple[str, Any]] = list(named_columns)
    # The ID's heading gives way in a clash: a sample's name and our own headings must stay as they are.
    *names, id_name = made_unique([*(name for name, _ in columns), ids.name or "id"])
    series = [pl.Series(name, cells, nan_to_null=True) for name, (_, cells) in zip(names, columns, strict=True)]
    return pl.DataFrame([ids.alias(id_name), *series])
