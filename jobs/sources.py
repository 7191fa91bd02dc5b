"""A table's uploads with the options to read them by: what both a preview and a job start from."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from analytics.recipe.read import Read
from jobs.models import Dataset
from jobs.slots import cache_key


@dataclass(frozen=True)
class Source:
    datasets: dict[str, Dataset]
    read: Read

    @property
    def key(self) -> str:
        return self._digest(*self.datasets)

    @property
    def cache(self) -> Path:
        return self.datasets["table"].cache

    def for_child(self) -> dict[str, Any]:
        files = {role: [[file.name, str(file.path)] for file in it.files] for role, it in self.datasets.items()}
        # The sample sheet is joined afterwards, so editing it does not cost a new parse.
        return {"files": files, "parsed": str(self.cache / self._digest(*set(self.datasets) - {"samples"}))}

    def _digest(self, *roles: str) -> str:
        # Gene sets and a table to label change neither how the table is read nor its preview.
        read = set(roles) - {"gene_sets", "to_label"}
        return cache_key(self.read.model_dump_json(), {role: self.datasets[role].pk for role in read})
