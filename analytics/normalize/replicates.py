from dataclasses import replace

import numpy as np
import polars as pl

from analytics.design import sample_groups
from analytics.normalize.scaling import row_means
from analytics.table import Table, made_unique


def averaged_by(table: Table, column: str) -> Table:
    """One sample per group, in order of first appearance, with the annotation that all its members share."""
    names, group_of = sample_groups(table.samples, column, "normalize.average_by")
    members = [np.flatnonzero(group_of == group) for group in range(len(names))]
    values = np.array([row_means(table.values[:, group]) for group in members]).T
    shared = {}
    for annotation in table.samples.get_columns()[1:]:
        cells = annotation.to_numpy()
        if all(len(set(cells[group])) == 1 for group in members):
            shared[annotation.name] = [cells[group[0]] for group in members]
    id_name = made_unique([*shared, "sample"])[-1]
    samples = pl.DataFrame({id_name: names} | shared, schema=dict.fromkeys([id_name, *shared], pl.String))
    return replace(table, values=values, samples=samples)
