"""The tables that anyone can try. Their files are static, so that people can also download them to see the format."""

from dataclasses import dataclass
from pathlib import Path

from django.contrib.staticfiles import finders
from django.core.files import File

from jobs.datasets import store
from jobs.models import Dataset
from jobs.visitors import Visitor


@dataclass(frozen=True)
class Example:
    title: str
    description: str
    file: str
    credit: str = ""


EXAMPLES = {
    "tissues": Example(
        "Twelve tissues (simulated)",
        "Simulated counts of 3,000 made-up genes, with two samples of each tissue.",
        "examples/simulated_tissues.tsv",
    ),
    "marioni": Example(
        "Human liver and kidney",
        "Real counts of 5,088 genes in ten lanes, with gene lengths (Marioni et al. 2008).",
        "examples/marioni_liver_kidney.tsv",
        credit="examples/marioni_credit_and_licence.txt",
    ),
}


def store_example(example: Example, visitor: Visitor) -> Dataset:
    path = Path(str(finders.find(example.file)))
    with path.open("rb") as file:
        return store([File(file, path.name)], visitor)
