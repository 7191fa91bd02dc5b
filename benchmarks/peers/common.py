from pathlib import Path

import numpy as np
import polars as pl
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_samples

K = 8


class Results:
    def __init__(self, table: pl.DataFrame, samples: list[str], folder: str) -> None:
        self.genes, self.samples, self.folder = table.to_series(0), pl.Series("sample", samples), Path(folder)

    def write(self, name: str, ids: pl.Series, values: np.ndarray, columns: list[str] | pl.Series) -> None:
        frame = pl.DataFrame(values, schema=list(columns), orient="row", nan_to_null=True).insert_column(0, ids)
        frame.write_csv(self.folder / f"{name}.tsv", separator="\t", null_value="NA")

    def write_prepared(
        self, logged: np.ndarray, kept: np.ndarray, totals: np.ndarray, factors: np.ndarray
    ) -> np.ndarray:
        """Gives the z-scores of the genes that are kept."""
        spread = np.nanstd(logged, axis=1, ddof=1, keepdims=True)
        scores = (logged - np.nanmean(logged, axis=1, keepdims=True)) / np.where(spread > 0, spread, 1)
        self.write("unscaled", self.genes, logged, self.samples)
        self.write("normalized", self.genes, scores, self.samples)
        self.write("factors", self.samples, np.c_[totals, factors], ["library_size", "size_factor"])
        self.write("excluded", self.genes.filter(~kept), np.full(((~kept).sum(), 1), "filtered"), ["reason"])
        self.genes = self.genes.filter(kept)
        return np.nan_to_num(scores[kept])

    def write_clusters_and_pca(self, points: np.ndarray, labels: np.ndarray) -> None:
        widths = silhouette_samples(points, labels)
        self.write("clusters", self.genes, np.c_[labels, widths], ["cluster", "silhouette"])
        pca = PCA(2)
        self.write("pca", self.genes, pca.fit_transform(points), ["dim1", "dim2"])
        self.write("pca_loadings", self.samples, pca.components_.T, ["dim1", "dim2"])
