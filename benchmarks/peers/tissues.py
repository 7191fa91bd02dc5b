"""K-Means of logged abundances, and again without each tissue from the same centres."""

import sys

import numpy as np
import polars as pl
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.cluster import contingency_matrix

from benchmarks.peers.common import K, Results

file, folder, precision = sys.argv[1:]
table = pl.read_csv(file, separator="\t", null_values=["NA", ""], infer_schema_length=None)
results, values = Results(table, table.columns[1:], folder), table[:, 1:].to_numpy().astype(float)
kept = (values >= 1).any(axis=1) & (np.isnan(values).mean(axis=1) <= 0.2)
points = results.write_prepared(np.log2(values + 1), kept, np.nansum(values, axis=0), np.ones(values.shape[1]))
points = points.astype(precision)
model = KMeans(K, n_init=10, random_state=0).fit(points)
results.write_clusters_and_pca(points, model.labels_)
rounds, changes = [], []
for column in range(points.shape[1]):
    again = KMeans(K, init=np.delete(model.cluster_centers_, column, axis=1), tol=0, copy_x=False)
    rounds.append(labels := again.fit(np.delete(points, column, axis=1)).labels_)
    shared = contingency_matrix(model.labels_, labels)
    moved = len(labels) - shared[linear_sum_assignment(shared, maximize=True)].sum()
    changes.append((adjusted_rand_score(model.labels_, labels), moved))
results.write("influence", results.samples, np.array(changes), ["ari", "moved"])
results.write("influence_labels", results.genes, np.transpose(rounds), results.samples)
