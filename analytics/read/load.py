"""From the user's inputs to a Reading."""

import hashlib
import io

import polars as pl

from analytics.errors import InputError
from analytics.read.inputs import InputFile, Inputs
from analytics.read.reading import Column, Reading, Role
from analytics.recipe.read import Read
from analytics.table import Table, made_unique


def read_inputs(inputs: Inputs, options: Read) -> Reading:
    source = inputs.tables[0]
    if len(inputs.tables) > 1 or not isinstance(source, InputFile):
        raise InputError("Give one table, with a column for each sample.")
    data = source.path.read_bytes()
    separator = "\t" if b"\t" in data[:10_000] else ","
    try:
        frame = pl.read_csv(io.BytesIO(data), separator=separator, infer_schema=False, comment_prefix="#")
        ids, *others = frame.columns
        length = next((name for name in others if name.lower() == "length"), None)
        samples = [name for name in others if name != length]
        values = frame.select(pl.col(samples).cast(pl.Float64)).to_numpy(order="fortran", writable=True)
        lengths = frame[length].cast(pl.Float64).to_numpy() if length else None
    except pl.exceptions.PolarsError as error:
        raise InputError("The file is not a table of IDs and numbers.") from error
    found = {"kind": "counts", "orientation": "genes_in_rows", "missing": "impute"}
    options = options.model_copy(update={key: getattr(options, key) or value for key, value in found.items()})
    genes = pl.DataFrame({ids or "gene": made_unique(frame[ids])})
    table = Table(values, genes, pl.DataFrame({"sample": samples}), options.kind or "counts", lengths)
    roles: dict[str | None, Role] = {ids: "id", length: "length"}
    columns = [Column(name, roles.get(name, "sample"), frame[name].head(5).to_list()) for name in frame.columns]
    return Reading(table, options, [], columns, {source.name: hashlib.sha256(data).hexdigest()})
