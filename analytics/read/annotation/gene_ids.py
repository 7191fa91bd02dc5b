"""Pairs the table's gene IDs with those of another file."""

import polars as pl

# What follows an Ensembl or RefSeq ID: its version, and the other fields of a GENCODE FASTA header.
VERSIONED = r"^(ens[a-z]*\d+|[nx][mr]_\d+)(?:\.\d+)?(_par_y)?(?:\|.*)?$"


def spellings_in(keys: pl.Series, ids: pl.Series) -> pl.Series:
    """Each ID as `keys` spells it: the same, else in another case or version, else null.

    A loose match is one-to-one, since dl and Dl are different genes of the fly.
    """
    keys, ids = keys.drop_nulls().unique().alias("key"), ids.alias("id")
    is_exact = ids.is_in(keys.implode())
    if is_exact.all():
        return ids
    loose = _unambiguous(ids).join(_unambiguous(keys), "loose")
    return ids.zip_with(is_exact, ids.replace_strict(loose["id"], loose["key"], default=None, return_dtype=pl.String))


def loosely(names: pl.Series) -> pl.Series:
    """Without their case and versions."""
    return names.str.to_lowercase().str.replace(VERSIONED, "${1}${2}")


def _unambiguous(names: pl.Series) -> pl.DataFrame:
    loose = loosely(names).alias("loose")
    return pl.DataFrame([names, loose]).filter(loose.is_unique())
