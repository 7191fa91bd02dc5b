"""t-SNE (van der Maaten and Hinton 2008), started from the principal components."""

import numpy as np

from analytics.engine.compiled import kernel
from analytics.engine.pairs import neighbours, padded_distances
from analytics.engine.space import for_kernels
from analytics.journal import Journal
from analytics.recipe.reduce import Tsne
from analytics.reduce.embedding import Cost, Embedding, few_enough, seconds_for_pairs, with_columns
from analytics.reduce.forces import Attraction, Field
from analytics.reduce.pca import principal_components, seconds_for_axes
from analytics.table import Matrix

EXAGGERATED_ROUNDS = 250
NEIGHBOURS_PER_PERPLEXITY = 3
LONGEST_STEP = 5
STARTING_SIZE = 1e-4


def cost(count: int, attributes: int, options: Tsne) -> Cost:
    links = count * (count if options.exact else min(count, NEIGHBOURS_PER_PERPLEXITY * options.perplexity))
    per_round = links * 2e-9 + count * 2e-7 * options.dimensions
    start = seconds_for_pairs(count, attributes) + seconds_for_axes(count, attributes)
    return Cost(80 * links, start + options.max_iter * per_round)


def embed(points: Matrix, options: Tsne, *, seed: int, journal: Journal) -> Embedding:
    count, dimensions = len(points), options.dimensions
    most = max(1.0, (count - 1) / NEIGHBOURS_PER_PERPLEXITY)
    with journal.part(0, 0.1):
        attraction = affinities(
            points, few_enough(options.perplexity, most, "t-SNE's perplexity", journal), options.exact
        )
    start = principal_components(points, min(dimensions, count - 1, points.shape[1])).coordinates
    places = with_columns(start / (start[:, 0].std() or 1), 3)
    # Without a little noise, identical objects would stay on top of each other and a flat start would stay flat.
    noise = with_columns(np.random.default_rng(seed).normal(0, 0.01, (count, dimensions)), 3)
    places = for_kernels((places + noise) * STARTING_SIZE)
    with journal.part(0.1, 1):
        return Embedding(_descend(places, noise, attraction, options, journal)[:, :dimensions])


def affinities(points: Matrix, perplexity: float, exact: bool) -> Attraction:
    """The symmetric probabilities P, among all pairs or among each point's nearest."""
    from scipy.sparse import csr_array  # slow to import

    count = len(points)
    if exact:
        others = ~np.eye(count, dtype=bool)
        names, distances = np.nonzero(others)[1], padded_distances(points, "euclidean")[:, :count][others]
    else:
        names, distances = neighbours(
            points, "euclidean", min(count - 1, int(NEIGHBOURS_PER_PERPLEXITY * perplexity) + 1)
        )
    weights = distances.reshape(count, -1) ** 2
    _calibrate(weights, np.log(perplexity))
    one_way = csr_array((weights.ravel(), names.ravel(), np.arange(count + 1) * weights.shape[1]), shape=(count, count))
    both = (one_way + one_way.T) / (2 * count)
    return Attraction(both.indptr.astype(np.intp), both.indices.astype(np.uint32), both.data.astype(np.float32))


@kernel
def _calibrate(squares: Matrix, entropy: float) -> None:
    """Turn each row of squared distances into the Gaussian probabilities that have this entropy."""
    for point in range(len(squares)):
        row, nearest, mean = squares[point], np.inf, 0.0
        for square in row:
            nearest, mean = min(nearest, square), mean + square / len(row)
        low, high, precision = 0.0, np.inf, 1 / (mean - nearest) if mean > nearest else 0.0
        for attempt in range(100):
            mass = moment = 0.0
            for square in row:
                weight = np.exp(precision * (nearest - square))
                mass, moment = mass + weight, moment + weight * precision * (square - nearest)
            excess = np.log(mass) + moment / mass - entropy
            if abs(excess) < 1e-5 or attempt == 99:
                break
            low, high = (precision, high) if excess > 0 else (low, precision)
            precision = 2 * low if high == np.inf else (low + high) / 2
        for other in range(len(row)):
            row[other] = np.exp(precision * (nearest - row[other])) / mass


def _descend(places: Matrix, noise: Matrix, attraction: Attraction, options: Tsne, journal: Journal) -> Matrix:
    """Gradient descent with momentum and a gain for each coordinate. The automatic rate is Belkina et al.'s (2019)."""
    field = Field(attraction, 0.0 if options.exact else options.angle)
    steps, gains = np.zeros_like(places), np.ones_like(places)
    for done in range(options.max_iter):
        # Exaggeration can shrink the map, or a group in it, until single precision sees one point that nothing parts.
        if done <= EXAGGERATED_ROUNDS and done % 5 == 0:
            _keep_size(places, steps)
        if done == EXAGGERATED_ROUNDS:
            places += noise * places.std() / 100
        exaggeration, momentum = (options.early_exaggeration, 0.5) if done < EXAGGERATED_ROUNDS else (1.0, 0.8)
        rate = len(places) / exaggeration / 4 if options.learning_rate == "auto" else options.learning_rate
        _step(places, field.gradient(places, exaggeration), steps, gains, rate, momentum)
        journal.advance(done / options.max_iter)
    return places - places.mean(axis=0)


def _keep_size(places: Matrix, steps: Matrix) -> None:
    """In a map this small the forces are linear, so enlarging it changes nothing else."""
    places -= places.mean(axis=0)
    if 0 < (size := np.abs(places).max()) < STARTING_SIZE:
        places *= STARTING_SIZE / size
        steps *= STARTING_SIZE / size


@kernel
def _step(places: Matrix, gradient: Matrix, steps: Matrix, gains: Matrix, rate: float, momentum: float) -> None:
    for point in range(len(places)):
        for axis in range(3):
            slope, step, gain = gradient[point, axis], steps[point, axis], gains[point, axis]
            gains[point, axis] = gain = gain + 0.2 if slope * step < 0 else max(0.8 * gain, 0.01)
            steps[point, axis] = min(max(momentum * step - rate * gain * slope, -LONGEST_STEP), LONGEST_STEP)
            places[point, axis] += steps[point, axis]
