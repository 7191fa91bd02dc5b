"""Names the samples after their files."""

from collections import Counter

from analytics.read.inputs import InputFile
from analytics.table import made_unique


def sample_names(files: list[InputFile], notes: list[str]) -> list[str]:
    """The name up to its first dot; where those repeat, the nearest folders that differ, or more of the name."""
    stems = [file.base_name.partition(".")[0].strip() or "sample" for file in files]
    depths = range(2, max(len(file.parts) for file in files) + 1)
    folders = [["".join(file.parts[-depth : 1 - depth]) for file in files] for depth in depths]
    paths = _without_common_ending(["_".join(filter(None, file.parts)) for file in files])
    for names in (stems, *folders, paths):
        if all(names) and len(set(names)) == len(files):
            return names
    notes.append(
        "Some files have the same name, so their samples are numbered in the order given. A zip of the samples' "
        "folders keeps the folders' names."
    )
    totals = Counter(stems)
    seen: Counter[str] = Counter()
    numbered = []
    for stem in stems:
        seen[stem] += 1
        numbered.append(f"{stem}_{seen[stem]}" if totals[stem] > 1 else stem)
    return made_unique(numbered)


def _without_common_ending(names: list[str]) -> list[str]:
    """Without the extensions that all of them have."""
    while all("." in name for name in names) and len({name.rpartition(".")[2] for name in names}) == 1:
        names = [name.rpartition(".")[0] for name in names]
    return names
