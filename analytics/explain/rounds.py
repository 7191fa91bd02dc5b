"""Runs a study's many clusterings side by side, within the memory and the deadline."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from analytics.analysis import Analysis
from analytics.budget import BEST_SPEED, BYTES_PER_OBJECT, COPIES_WHILE_CLUSTERING, room_left
from analytics.cluster.climb import BYTES_FOR_WINDOWS
from analytics.cluster.hierarchical import BYTES_FOR_ROWS, ON_CENTRES
from analytics.engine.space import FORMS
from analytics.engine.tiles import GIVEN, SQUARED
from analytics.errors import InputError
from analytics.phrases import counted
from analytics.recipe.cluster import Hierarchical, KMeans
from analytics.threads import thread_count, work_alone

# A round's pace is trusted once the study has used this share of the time that it had.
TRIAL_SHARE = 0.1
# The least work of a round: K-Means' steps from one start, and how often the other methods measure each pair.
LEAST_STEPS, LEAST_PASSES = 10, 3
# What a refusal offers instead must fit a usual machine and usual data.
USUAL_SLOWDOWN = 20


class Shortfall(NamedTuple):
    """What a study would cost, in words, and how many of its rounds would fit."""

    cost: str
    rounds: float


def require_clustering(analysis: Analysis, study: str) -> None:
    if analysis.recipe.cluster is None:
        raise InputError(
            f"{study.capitalize()} is measured by clustering again. Choose a method (cluster), or leave out {study}."
        )


def shortfall(analysis: Analysis, rounds: int, *, share: float = 1, restarts: bool = False) -> Shortfall | None:
    """Whether even the fastest machine would miss the deadline, with `share` of the objects in each round."""
    options, objects, seconds = analysis.recipe.cluster, analysis.objects, analysis.deadline
    if options is None or objects is None or seconds is None:
        return None
    count, width = share * len(objects.points), objects.points.shape[1]
    width = 1 if options.metric == "given" else min(width, options.components or width)
    if isinstance(options, KMeans):
        k = options.k if isinstance(options.k, int) else 2
        pairs = count * k * min(LEAST_STEPS, options.max_iter) * (options.restarts if restarts else 1)
    else:
        pairs = count**2 / 2 * (1 if getattr(options, "bin_seeding", False) else LEAST_PASSES)
    each = pairs * width / BEST_SPEED / thread_count()
    if rounds * each <= seconds:
        return None
    cost = f"well over {rounds * each:,.0f} seconds, and a job may take {seconds:,.0f}"
    return Shortfall(cost, seconds / each / USUAL_SLOWDOWN)


def run_rounds[Piece, Answer](
    analysis: Analysis, work: Callable[[Piece], Answer], pieces: Sequence[Piece], *, study: str, way_out: str
) -> list[Answer] | None:
    """Each piece's answer. None, with a note, if going on would miss the deadline and so lose the clustering too."""
    journal, started = analysis.journal, time.perf_counter()
    left = float("inf") if analysis.deadline is None else analysis.deadline - sum(journal.timings.values())
    answers: list[Answer] = []
    abreast = _abreast(analysis)
    # Not the shared pool: the methods hand their pieces to that, and its threads would wait for each other for ever.
    pool = ThreadPoolExecutor(
        abreast, "corazon-round", work_alone if len(pieces) >= abreast == thread_count() else None
    )
    try:
        for done, answer in enumerate(pool.map(work, pieces), 1):
            answers.append(answer)
            spent = time.perf_counter() - started
            needed = spent * len(pieces) / done
            minutes = round((needed - spent) / 60) if done >= 2 * abreast else 0
            journal.advance(done / len(pieces), f", about {counted(minutes, 'minute')} left" * bool(minutes))
            if done % abreast == 0 and done < len(pieces) and spent > TRIAL_SHARE * left and needed > left:
                journal.note(
                    f"{study.capitalize()} was not measured: it would take about {needed:,.0f} seconds, and a job "
                    f"may take {analysis.deadline:,.0f} in all. {way_out}"
                )
                return None
    finally:
        pool.shutdown(cancel_futures=True)
    return answers


def _abreast(analysis: Analysis) -> int:
    """How many rounds run at once. They may take half of the free memory."""
    options, objects = analysis.recipe.cluster, analysis.objects
    assert objects
    count = len(objects.points)
    each = COPIES_WHILE_CLUSTERING * objects.points.nbytes + BYTES_PER_OBJECT * count + BYTES_FOR_WINDOWS
    if isinstance(options, Hierarchical):
        form = FORMS.get(options.distance, SQUARED)
        if form == GIVEN or not (options.linkage == "single" or (options.linkage, form) in ON_CENTRES):
            each += min(8 * count**2, BYTES_FOR_ROWS)
    return max(1, min(thread_count(), int(room_left(objects.points) / 2 / each)))
