"""A result's `views` folder: what its page shows, as JSON, with large arrays in files that can be memory-mapped."""

import json
from dataclasses import fields
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from analytics.figures.display import rounded

MOST_NUMBERS_IN_JSON = 2000


class Stored:
    """A dataclass that can be kept in a result. Old results hold its name and fields: add to them, with defaults."""

    kinds: ClassVar[dict[str, type]] = {}

    def __init_subclass__(cls) -> None:
        Stored.kinds[cls.__name__] = cls

    @property
    def kind(self) -> str:
        return type(self).__name__


class Views:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def has(self, name: str) -> bool:
        return (self.folder / f"{name}.json").is_file()

    def keep(self, name: str, content: Any) -> None:
        numbers = count(1)

        def array_file(array: np.ndarray) -> dict[str, Any]:
            if array.size <= MOST_NUMBERS_IN_JSON:
                return {"array": array.tolist()}
            np.save(self.folder / (file := f"{name}.{next(numbers)}.npy"), array)
            return {"array_file": file}

        self.folder.mkdir(exist_ok=True)
        text = json.dumps(content, default=partial(_plain, of_array=array_file), separators=(",", ":"))
        (self.folder / f"{name}.json").write_text(text)

    def load(self, name: str) -> Any:
        def revive(found: dict[str, Any]) -> Any:
            if "array" in found:
                return np.array(found["array"])
            if "array_file" in found:
                return np.asarray(np.load(self.folder / found["array_file"], mmap_mode="r"))
            return Stored.kinds[found.pop("kind")](**found) if "kind" in found else found

        return json.loads((self.folder / f"{name}.json").read_bytes(), object_hook=revive)


def for_the_page(content: Any) -> str:
    return json.dumps(content, default=partial(_plain, of_array=rounded), separators=(",", ":"), allow_nan=False)


def _plain(thing: Any, of_array: Any) -> Any:
    if isinstance(thing, np.ndarray):
        return of_array(thing)
    if isinstance(thing, np.generic):
        return thing.item()
    return {"kind": thing.kind} | {field.name: getattr(thing, field.name) for field in fields(thing)}
