import platform
from functools import cache
from importlib.metadata import version
from typing import Any

import numpy as np

from analytics.analysis import Analysis
from analytics.cluster.clustering import inertia
from analytics.cluster.numbering import UNASSIGNED
from analytics.reduce.dispatch import best_of

LIBRARIES = ("corazon", "numpy", "scipy", "numba", "scikit-learn", "umap-learn", "polars")


def summary_of(analysis: Analysis) -> dict[str, Any]:
    raw = analysis.reading.table
    summary: dict[str, Any] = {
        "table": {
            "kind": raw.kind,
            "cells": analysis.reading.cells,
            "genes": len(raw.genes),
            "samples": len(raw.samples),
            "missing": int(np.count_nonzero(np.isnan(raw.values))),
        },
        "analysed": {"genes": int(analysis.selection.kept.sum()), "samples": int(analysis.selection.samples.sum())},
        "recipe_in_words": analysis.in_words,
        "notes": list(analysis.journal.notes),
    }
    if cluster := _cluster_summary(analysis):
        summary["cluster"] = cluster
    if analysis.embeddings:
        summary["reduce"] = {method: embedding.facts for method, embedding in analysis.embeddings.items()}
        summary["best_reduction"] = best_of(analysis.embeddings)
    for finding in analysis.findings.values():
        summary |= finding.summary()
    return summary | {
        "timings": dict(analysis.journal.timings),
        "versions": _versions(),
        "input_sha256": analysis.reading.sha256,
    }


def _cluster_summary(analysis: Analysis) -> dict[str, Any] | None:
    clustering, widths = analysis.clustering, analysis.silhouettes
    if clustering is None or widths is None or analysis.clustered is None:
        return None
    has_coordinates, agreement = analysis.reading.table.kind != "distances", analysis.agreement
    assigned, indices, survey = clustering.labels != UNASSIGNED, analysis.indices, analysis.survey
    return {
        "k": len(clustering.sizes),
        "sizes": clustering.sizes.tolist(),
        "unassigned": int((~assigned).sum()),
        "inertia": inertia(analysis.clustered.points, clustering.labels) if has_coordinates else None,
        "silhouette": float(widths[assigned].mean()) if len(clustering.sizes) > 1 else None,
        "calinski_harabasz": indices.calinski_harabasz if indices else None,
        "davies_bouldin": indices.davies_bouldin if indices else None,
        "structure": survey.structure if survey else None,
        "surveyed": survey.scan.objects if survey else None,
        "finer_k": survey.finer if survey and survey.k else None,
        "bandwidth": None,
        "ari": agreement.ari if agreement else None,
        "nmi": agreement.nmi if agreement else None,
    } | clustering.facts


@cache
def _versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {library: version(library) for library in LIBRARIES}
