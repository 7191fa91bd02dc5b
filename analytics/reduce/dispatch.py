"""Runs the planned reductions, and scores each map."""

from dataclasses import replace

import numpy as np
import polars as pl

from analytics.design import classes_of
from analytics.distance import without_distance
from analytics.errors import InputError
from analytics.explain.silhouette import silhouettes
from analytics.journal import Journal
from analytics.objects import Objects
from analytics.phrases import counted, listed
from analytics.recipe.cluster import Distance
from analytics.recipe.reduce import Method
from analytics.reduce.embedding import Embedding
from analytics.reduce.pca import on_components
from analytics.reduce.plan import module_of
from analytics.reduce.trust import MOST_JUDGED_WHOLE, SAMPLE, trustworthiness
from analytics.table import Indices, Matrix


def embed_each(
    planned: list[Method], objects: Objects, linear: Matrix | None, *, seed: int, journal: Journal, until: float
) -> dict[str, Embedding]:
    shares = np.cumsum([0.1 + module_of(it).cost(*objects.points.shape, it).seconds for it in planned])
    start = journal.done
    embeddings: dict[str, Embedding] = {}
    starts: dict[int | None, Matrix] = {None: objects.points}
    for options, share in zip(planned, shares / shares[-1], strict=True):
        with journal.stage(options.method, f"Computing {options.in_words()}", until=start + share * (until - start)):
            components = getattr(options, "components", None)
            if components and components not in starts:
                starts[components] = on_components(objects.points, components, "The non-linear maps", journal)
            if components:
                _require_distances(starts[components], objects, options)
            points = linear if options.method == "ca" else starts[components]
            embeddings[options.method] = module_of(options).embed(points, options, seed=seed, journal=journal)
    return embeddings


def _require_distances(scores: Matrix, objects: Objects, options: Method) -> None:
    if (flat := without_distance(scores, options.metric)).any():
        raise InputError(
            f"On {counted(scores.shape[1], 'principal component')}, {options.in_words()} has no {options.metric} "
            f"distance to {listed(objects.ids.filter(flat).to_list())}. Use more components (reduce.components), or "
            "another distance."
        )


def scored(
    embeddings: dict[str, Embedding], points: Matrix, metric: Distance, classes: pl.Series | None, journal: Journal
) -> dict[str, Embedding]:
    """All maps are held to the same data and distance, so that their scores can be compared."""
    trusts = trustworthiness(points, metric, [it.coordinates for it in embeddings.values()], journal.advance)
    if len(points) > MOST_JUDGED_WHOLE:
        journal.note(f"The maps’ trustworthiness is estimated from the neighbours of {SAMPLE:,} random objects.")
    codes = None if classes is None else classes_of(classes)[1]
    judged = {}
    for (method, embedding), trust in zip(embeddings.items(), trusts, strict=True):
        scores = {
            "trustworthiness": trust,
            "silhouette": None if codes is None else separation(embedding.coordinates, codes),
        }
        judged[method] = replace(embedding, facts=embedding.facts | scores)
    return judged


def separation(coordinates: Matrix, codes: Indices) -> float | None:
    """The mean silhouette of classes on a map. A code of −1 is no class."""
    if codes.max() < 1:
        return None
    return float(silhouettes(coordinates, codes + 1, "euclidean")[codes >= 0].mean())


def best_of(embeddings: dict[str, Embedding]) -> str:
    def merit(method: str) -> tuple[float, ...]:
        return tuple(embeddings[method].facts[score] or 0 for score in ("silhouette", "trustworthiness"))

    return max(embeddings, key=merit)
