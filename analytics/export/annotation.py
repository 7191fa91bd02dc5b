"""What is known of every gene and sample. The result files have it only for the objects that were clustered."""

import polars as pl

from analytics.figures.stored import Views
from analytics.table import Table


def keep_annotation(views: Views, table: Table) -> None:
    for side, annotation in (("genes", table.genes), ("samples", table.samples)):
        if annotation.width > 1:
            annotation.write_ipc(views.folder / f"annotation_of_{side}.arrow")


def annotation_in(views: Views, side: str) -> dict[str, list[str | None]]:
    """By title, a cell for each row of the normalized table, or for each of its columns."""
    path = views.folder / f"annotation_of_{side}.arrow"
    columns = pl.read_ipc(path.read_bytes()).get_columns()[1:] if path.is_file() else []
    return {column.name: column.to_list() for column in columns}
