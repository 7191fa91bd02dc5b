"""Whether a profile over time cycles: the sine wave that fits it best over a straight line (a cosinor)."""

from typing import NamedTuple, Self

import numpy as np

from analytics.table import Matrix, Vector

FEWEST_TIMES = 8
# One rise and fall is a pulse. A cycle must be seen to start again.
FEWEST_CYCLES, FEWEST_STEPS_PER_CYCLE = 1.5, 4
PERIODS_TRIED = 200
LEAST_SHARE, CHANCE = 0.4, 0.05
# A period is common if its wave takes this many times its share of noise from the genes, by so many standard errors.
COMMON_RATIO, COMMON_ERRORS = 1.1, 3
# Genes that drift at random fit any wave the better the slower it is: by over this ratio for half a cycle fewer.
DRIFT_RATIO = 1.15


class Cycle(NamedTuple):
    period: float
    first_peak: float


class Waves:
    """The waves that can be seen at some times, which are distinct and in order."""

    def __init__(self, times: Vector, shortest: float) -> None:
        self._start, self._span = float(times[0]), float(times[-1] - times[0])
        self._periods = 1 / np.linspace(1 / self._span, 1 / shortest, PERIODS_TRIED)
        since = times - times[0]
        angles = 2 * np.pi * since / self._periods[:, None]
        designs = np.stack(np.broadcast_arrays(1, since / self._span, np.sin(angles), np.cos(angles)), axis=-1)
        self._waves, self._line = _Models(designs), _Models(designs[:1, :, :2])

    @classmethod
    def over(cls, times: Vector) -> Self | None:
        """None if the times are too few or too uneven. Across a gap of over half its period, any wave would fit."""
        steps = np.diff(times)
        shortest = max(FEWEST_STEPS_PER_CYCLE * float(np.median(steps)), 2 * float(steps.max()))
        return cls(times, shortest) if len(times) >= FEWEST_TIMES and FEWEST_CYCLES * shortest <= steps.sum() else None

    def cycle_among(self, profile: Vector, clusters: int, genes: Matrix) -> Cycle | None:
        """Clustering sorts noise by its shape, so that one of many clusters may well look like a wave.

        Its period must therefore be common in the `genes` as a whole, or its fit beat the best of so many by chance.
        Neither counts where the genes merely drift.
        """
        if not (cycle := self.cycle_of(profile)):
            return None
        shares, of_noise = self._shares(1 / cycle.period, genes), 2 / (genes.shape[1] - 2)
        if self._shares(1 / cycle.period - 0.5 / self._span, genes).mean() > DRIFT_RATIO * shares.mean():
            return None
        least = max(COMMON_RATIO * of_noise, of_noise + COMMON_ERRORS * shares.std() / np.sqrt(len(shares)))
        return cycle if shares.mean() > least else self.cycle_of(profile, CHANCE / clusters)

    def _shares(self, frequency: float, genes: Matrix) -> Vector:
        """How much of each gene's variance around its straight line the wave of this frequency explains."""
        left = self._waves.left_of(genes, int(np.abs(1 / self._periods - frequency).argmin()))
        around_the_line = self._line.left_of(genes, 0)
        return (around_the_line - left) / np.where(around_the_line > 0, around_the_line, 1)

    def cycle_of(self, profile: Vector, chance: float = CHANCE) -> Cycle | None:
        """The wave must repeat, make up much of the profile, and beat noise whichever time is left out."""
        if not np.ptp(profile):
            return None
        profile = (profile - profile.mean()) / np.ptp(profile)
        coefficients, left, left_without_each = self._waves.fit(profile)
        _, (around_the_line,), (line_without_each,) = self._line.fit(profile)
        best = left.argmin()
        period, (sine, cosine) = float(self._periods[best]), coefficients[best, 2:]
        if period > self._span / FEWEST_CYCLES or around_the_line - left[best] < LEAST_SHARE * (profile @ profile):
            return None
        # The F-test of the wave's two terms, times about the number of periods that can be told apart.
        tries = 2 * self._span / self._periods[-1]
        most_left = (chance / tries) ** (2 / (len(profile) - 5))
        if (left_without_each[best] >= most_left * line_without_each).any():
            return None
        return Cycle(period, float(self._start + np.arctan2(sine, cosine) / (2 * np.pi) % 1 * period))


class _Models:
    """Least squares for each of several designs."""

    def __init__(self, designs: np.ndarray) -> None:
        self._designs, self._inverses = designs, np.linalg.pinv(designs)
        self._freedom = np.maximum(1 - np.einsum("dtc,dct->dt", designs, self._inverses), 1e-9)

    def fit(self, profile: Vector) -> tuple[Matrix, Vector, Matrix]:
        """The coefficients, the residual sum of squares, and that sum for a fit without each time."""
        coefficients = self._inverses @ profile
        squares = np.square(profile - np.einsum("dtc,dc->dt", self._designs, coefficients))
        left = squares.sum(axis=1)
        return coefficients, left, left[:, None] - squares / self._freedom

    def left_of(self, profiles: Matrix, design: int) -> Vector:
        """Each profile's residual sum of squares under one of the designs."""
        return np.square(profiles - profiles @ self._inverses[design].T @ self._designs[design].T).sum(axis=1)
