"""Settles which reductions will run, before any work starts."""

from importlib import import_module
from types import ModuleType

from analytics.budget import room_left, rounded_down
from analytics.distance import without_distance
from analytics.errors import InputError
from analytics.journal import Journal
from analytics.objects import Objects
from analytics.phrases import counted, in_bytes, listed
from analytics.recipe import Recipe
from analytics.recipe.reduce import METHODS, Every, Method
from analytics.table import Matrix

# "Compare all" leaves out a method that would hold up the others for longer than this.
SECONDS_WHEN_COMPARING = 20


def module_of(options: Method) -> ModuleType:
    return import_module(f"analytics.reduce.{options.method}")


def plan_reductions(
    recipe: Recipe, objects: Objects, linear: Matrix | None, seconds: float | None, journal: Journal
) -> list[Method]:
    """A method that was named is refused if it does not suit. One that only "Compare all" brings is left out."""
    planned: dict[str, Method] = {}
    for options in recipe.reduce:
        if not isinstance(options, Every):
            if reason := _unsuitable(options, objects, linear, seconds):
                raise InputError(f"{options.in_words()} {reason} Or remove it from the reductions (reduce).")
            planned[options.method] = options
    for every in (options for options in recipe.reduce if isinstance(options, Every)):
        for options in _each_method(every, given=recipe.read.kind == "distances"):
            if options.method in planned:
                continue
            if reason := _unsuitable(options, objects, linear, SECONDS_WHEN_COMPARING):
                journal.note(f"{options.in_words()} was left out of the comparison: it {reason}")
            else:
                planned[options.method] = options
    return list(planned.values())


def _each_method(every: Every, *, given: bool) -> list[Method]:
    return [every.as_method(name, given=given) for name, it in METHODS.items() if it.takes_distances or not given]


def _unsuitable(options: Method, objects: Objects, linear: Matrix | None, seconds: float | None) -> str | None:
    count, fewest = len(objects.points), options.fewest_objects
    if count < fewest:
        return f"needs at least {fewest} objects, and has {count}. Give it more."
    if options.method == "ca" and linear is not None and linear.min() < 0:
        way_out = "Set a floor of 0 if they are noise (normalize.floor)."
        return f"cannot take negative values, such as {linear.min():g}. {way_out}"
    if (flat := without_distance(objects.points, options.metric)).any():
        names = listed(objects.ids.filter(flat).to_list())
        return f"has no {options.metric} distance to {names}, whose values do not vary. Choose another distance."
    return _too_large(options, objects.points, seconds or float("inf"))


def _too_large(options: Method, points: Matrix, seconds: float) -> str | None:
    (count, attributes), cost, room = points.shape, module_of(options).cost, room_left(points)

    def fits(objects: float) -> bool:
        needed = cost(objects, attributes, options)
        return needed.bytes <= room and needed.seconds <= seconds

    if fits(count):
        return None
    needed, fitting = cost(count, attributes, options), float(count)
    while fitting > 1 and not fits(fitting):
        fitting *= 0.95
    excess = f"{in_bytes(needed.bytes)} of memory" if needed.bytes > room else f"{needed.seconds:,.0f} seconds"
    return (
        f"would take about {excess} for {counted(count, 'object')}. About {rounded_down(fitting):,} would fit; "
        "for genes, keep the most variable (select.top_variable)."
    )
