import json
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from analytics.recipe.model import STUDIES
from jobs.recipe_form.fields import Field, fields_of, methods_of, study_of
from jobs.recipe_form.values import PLAIN_SECTIONS

HEADING = "## Options\n"


class Command(BaseCommand):
    help = "Rewrite the option tables of docs/recipe.md from the recipe classes."

    def handle(self, *args: Any, **options: Any) -> None:
        (settings.DOCS_DIR / "recipe.md").write_text(recipe_page(), encoding="utf-8")


def recipe_page() -> str:
    introduction = (settings.DOCS_DIR / "recipe.md").read_text(encoding="utf-8").partition(HEADING)[0]
    tables = [_table("Top level", fields_of(""))]
    tables += [_table(section, fields_of(section)) for section in PLAIN_SECTIONS]
    for section in ("cluster", "reduce"):
        tables += [_table(f"{section}, method {method.name}", method.fields) for method in methods_of(section)]
    tables += [_table(name, study_of(name).fields) for name in STUDIES]
    return "\n".join([introduction + HEADING, *tables])


def _table(title: str, fields: tuple[Field, ...]) -> str:
    rows = ["| Key | On the form | Default | Meaning |", "|---|---|---|---|"]
    for field in fields:
        default = field.empty.lower() if field.optional else f"`{json.dumps(field.default)}`"
        default = "must be given" if field.required else default
        choices = ", ".join(f"`{value}`" for value, _ in field.choices if value)
        rows.append(f"| `{field.key}` | {field.title} | {default} | {field.help}{choices and f' One of {choices}.'} |")
    return "\n".join([f"### {title}", "", *rows, ""])
