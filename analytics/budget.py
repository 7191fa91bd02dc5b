"""Refuses work that cannot fit the memory or the deadline before it starts, and says what would fit."""

from analytics.errors import InputError
from analytics.limits import limits
from analytics.phrases import counted, in_bytes
from analytics.recipe import Recipe
from analytics.table import Matrix
from analytics.threads import thread_count

# Python with its libraries and kernels loaded.
BYTES_AT_REST = 250_000_000
# Per object: its ID, lists of neighbours, the tree, and the fewest rows of distances that a linkage can work with.
BYTES_PER_OBJECT = 1500
COPIES_WHILE_CLUSTERING = 5
# Coordinates compared per second by one core. Set high, so that only hopeless work is refused.
BEST_SPEED = 1e11


def require_room_to_normalize(genes: int, samples: int, recipe: Recipe) -> None:
    allowed, per_gene = limits().memory_bytes, 8 * samples * _copies_kept(recipe)
    if (needed := BYTES_AT_REST + genes * per_gene) > allowed:
        fitting = rounded_down((allowed - BYTES_AT_REST) / per_gene)
        raise InputError(
            f"Normalizing {counted(genes, 'gene')} in {counted(samples, 'sample')} needs about {in_bytes(needed)} of "
            f"memory, and a job may use {in_bytes(allowed)}. About {fitting:,} "
            "genes would fit. Upload fewer genes or samples, or ask the admin to raise CORAZON_JOB_MEMORY_MB."
        )


def require_room_to_analyse(genes: int, analysed: int, samples: int, recipe: Recipe, seconds: float | None) -> None:
    """`analysed` of the table's `genes` are about to be clustered or embedded."""
    allowed, held = limits().memory_bytes, BYTES_AT_REST + 8 * genes * samples * (_copies_kept(recipe) - 1)
    per_gene = 8 * samples * COPIES_WHILE_CLUSTERING + BYTES_PER_OBJECT
    if (needed := held + analysed * per_gene) > allowed:
        cost = f"about {in_bytes(needed)} of memory, and a job may use {in_bytes(allowed)}"
        raise _too_many_genes(analysed, samples, cost, (allowed - held) / per_gene)
    if recipe.cluster is None or seconds is None:
        return
    objects, attributes = (analysed, samples) if recipe.objects == "genes" else (samples, analysed)
    # Whatever the method, the silhouettes measure every pair.
    least = objects**2 / 2 * min(attributes, recipe.cluster.components or attributes) / BEST_SPEED / thread_count()
    if least > seconds:
        fitting = analysed * (seconds / least / 10) ** (0.5 if recipe.objects == "genes" else 1)
        cost = f"well over {least:,.0f} seconds, and a job may take {seconds:,.0f}"
        raise _too_many_genes(analysed, samples, cost, fitting)


def room_left(points: Matrix) -> float:
    """The bytes that a method may take, beside a job's copies of the analysed table."""
    return limits().memory_bytes - BYTES_AT_REST - COPIES_WHILE_CLUSTERING * points.nbytes


def _copies_kept(recipe: Recipe) -> int:
    """The table as read, one copy for each step, and one for the work in between."""
    return 2 + len(recipe.normalize.in_words())


def _too_many_genes(genes: int, samples: int, cost: str, fitting: float) -> InputError:
    return InputError(
        f"Analysing {counted(genes, 'gene')} in {counted(samples, 'sample')} needs {cost}. The "
        f"{rounded_down(fitting):,} most variable genes would fit (select.top_variable)."
    )


def rounded_down(count: float) -> int:
    """To two digits."""
    step = 10 ** max(len(str(int(count))) - 2, 0)
    return max(int(count) // step * step, 0)
