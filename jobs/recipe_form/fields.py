"""One form field per recipe option, read off the recipe's JSON schema."""

from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from analytics.recipe import Recipe

type Widget = Literal["select", "checkbox", "number", "lines", "text"]


@dataclass(frozen=True)
class Field:
    """`name` is the option's dotted key. A method's options have the method in theirs: `cluster.kmeans.k`."""

    name: str
    title: str
    help: str
    widget: Widget
    default: Any
    optional: bool = False
    choices: tuple[tuple[str, str], ...] = ()
    empty: str = ""
    names_of: str = ""
    whole: bool = False
    advanced: bool = False

    @property
    def key(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def required(self) -> bool:
        return self.default is None and not self.optional

    def text_of(self, value: Any) -> str:
        match value:
            case None | False:
                return ""
            case True:
                return "on"
            case list():
                return "\n".join(value)
            case float():
                return repr(value).removesuffix(".0")
        return str(value)

    def value_of(self, text: str) -> Any:
        """Numbers stay text: the recipe reads them, and words the refusal when it cannot."""
        if self.widget == "checkbox":
            return bool(text)
        if self.widget == "lines":
            return [line.strip() for line in text.splitlines() if line.strip()]
        return text or (None if self.optional else self.default)


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    help: str
    fields: tuple[Field, ...]


@cache
def _schema() -> dict[str, Any]:
    return Recipe.model_json_schema()


@cache
def fields_of(section: str) -> tuple[Field, ...]:
    """The fields of a section such as `normalize`, or of the recipe's top level for ""."""
    if not section:
        plain = {key: spec for key, spec in _schema()["properties"].items() if "description" in spec}
        return fields_from({key: spec for key, spec in plain.items() if key != "preset" and "$ref" not in spec}, "")
    return fields_from(_definition(_schema()["properties"][section])["properties"], f"{section}.")


@cache
def methods_of(section: str) -> tuple[Method, ...]:
    spec = _schema()["properties"][section]
    choice = spec["items"] if "items" in spec else spec["anyOf"][0]
    methods = []
    for definition in map(_definition, choice.get("oneOf", [choice])):
        options = dict(definition["properties"])
        name = options.pop("method")["const"]
        methods.append(
            Method(name, definition["title"], definition["description"], fields_from(options, f"{section}.{name}."))
        )
    return tuple(methods)


@cache
def study_of(name: str) -> Method:
    definition = _definition(_schema()["properties"][name]["anyOf"][0])
    return Method(
        name, definition["title"], definition["description"], fields_from(definition["properties"], f"{name}.")
    )


def _definition(reference: dict[str, Any]) -> dict[str, Any]:
    return _schema()["$defs"][reference["$ref"].rpartition("/")[2]]


def fields_from(specs: dict[str, Any], prefix: str) -> tuple[Field, ...]:
    return tuple(_field(prefix + key, spec) for key, spec in specs.items())


def _field(name: str, spec: dict[str, Any]) -> Field:
    types = {branch["type"] for branch in spec.get("anyOf", [spec])}
    optional, types = "null" in types, types - {"null"}
    choices, empty = tuple(spec.get("x-labels", {}).items()), spec.get("x-empty", "")
    widget: Widget = "text"
    if choices:
        widget = "select"
    elif types == {"boolean"}:
        widget = "checkbox"
    elif types == {"array"}:
        widget = "lines"
    elif types <= {"integer", "number"}:
        widget = "number"
    return Field(
        name,
        spec["title"],
        spec["description"],
        widget,
        spec.get("default"),
        optional=optional,
        choices=(("", empty), *choices) if choices and optional else choices,
        empty=empty,
        names_of=spec.get("x-names_of", ""),
        whole=types == {"integer"},
        advanced=spec.get("x-advanced", False),
    )
