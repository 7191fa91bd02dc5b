"""The recommended recipe for counts. Twelve samples' TMM is quicker in numpy than starting R for edgeR would be."""

import sys

import fastcluster
import numpy as np
import polars as pl
from scipy.cluster.hierarchy import fcluster
from scipy.spatial.distance import pdist
from scipy.stats import rankdata

from benchmarks.peers.common import K, Results


def tmm(counts: np.ndarray, totals: np.ndarray) -> np.ndarray:
    quartiles = np.quantile(counts[counts.any(axis=1)], 0.75, axis=0) / totals
    reference, factors = np.abs(quartiles - quartiles.mean()).argmin(), []
    for sample in range(len(totals)):
        pair = counts[:, [sample, reference]]
        pair, sizes = pair[pair.all(axis=1)], totals[[sample, reference]]
        shares = pair / sizes
        ratios, keep = np.log2(shares[:, 0] / shares[:, 1]), np.ones(len(pair), dtype=bool)
        for values, trim in ((ratios, 0.3), (np.log2(shares).sum(axis=1), 0.05)):
            ranks, lowest = rankdata(values), int(len(pair) * trim) + 1
            keep &= (ranks >= lowest) & (ranks <= len(pair) + 1 - lowest)
        factors.append(2 ** np.average(ratios[keep], weights=1 / ((sizes - pair) / sizes / pair).sum(axis=1)[keep]))
    return factors / np.exp(np.log(factors).mean())


file, folder, way = sys.argv[1:]
table = pl.read_csv(file, separator="\t")
results, counts = Results(table, table.columns[2:], folder), table[:, 2:].to_numpy().astype(float)
totals = counts.sum(axis=0)
effective = totals * tmm(counts, totals)
kept = (counts >= 10 * effective / np.median(effective)).sum(axis=1) >= 2
factors = effective / np.exp(np.log(effective).mean())
points = results.write_prepared(np.log2(counts / effective * 1e6 + 1), kept, totals, factors)
if way == "matrix":
    tree = fastcluster.linkage(pdist(points), "ward", preserve_input=False)
else:
    tree = fastcluster.linkage_vector(points, "ward")
results.write("tree", pl.Series("step", range(1, len(points))), tree, ["left", "right", "height", "size"])
results.write_clusters_and_pca(points, fcluster(tree, K, "maxclust"))
