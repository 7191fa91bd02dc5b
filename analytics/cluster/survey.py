"""Whether there are clusters, and how many: thoroughly for `k: "auto"`, and as a quick check for any other recipe."""

from dataclasses import dataclass, field

from analytics.cluster.choice_of_k import best_k, finer_peaks
from analytics.cluster.scan import QUICK, THOROUGH, Scan, scan_of
from analytics.cluster.structure import FEW_OBJECTS, WITHOUT_CLUSTERS, Structure, structure_of
from analytics.journal import Journal
from analytics.phrases import counted
from analytics.recipe.cluster import Distance, Hierarchical, WithK
from analytics.table import Matrix


@dataclass(frozen=True)
class Survey:
    """`k` is the automatic choice, and None after the quick check."""

    scan: Scan
    structure: Structure
    k: int | None = None
    finer: list[int] = field(default_factory=list)

    @property
    def has_clusters(self) -> bool:
        return self.structure not in WITHOUT_CLUSTERS

    def verdict(self, noun: str) -> str:
        sentences = {
            "clear": f"The {noun} do form clusters: they group better than random noise does.",
            "weak": f"The {noun} group better than random noise does, but only a little. Their clusters blend into "
            "one another, so the borders between them are somewhat arbitrary.",
            "extremes": f"The {noun} group only by where each has its most extreme value. Skewed noise, such as low "
            "counts, does the same. Trust these clusters only if single samples are expected to stand out.",
            "unsure": f"The {noun} differ by more than random noise, but {self.scan.objects} are too few to tell "
            "separate groups from a gradual change.",
            "gradual": f"No cluster structure was found: the {noun} vary gradually, and group no better than random "
            "noise with the same correlations. Clusters of them are slices of one cloud.",
            "noise": f"No cluster structure was found: the {noun} group no better than random noise does. Any method "
            "returns clusters, from noise too; do not read a meaning into these.",
        }
        if self.has_clusters:
            return sentences[self.structure]
        return " ".join(filter(None, [sentences[self.structure], self._reservation(noun)]))

    def _reservation(self, noun: str) -> str:
        options = self.scan.options
        if isinstance(options, Hierarchical) and not options.linkage.startswith("ward"):
            return f"The {options.linkage} linkage can miss clusters that Ward's finds (cluster.linkage)."
        return f"With so few {noun}, only very distinct groups can be seen." * (self.scan.objects < FEW_OBJECTS)


def survey_for_k(
    points: Matrix, values: Matrix, options: WithK, noun: str, *, seed: int, journal: Journal
) -> Survey | None:
    """`points` are what is clustered, and `values` the same objects before any principal components."""
    scan = scan_of(points, options, THOROUGH, seed=seed, journal=journal)
    if scan is None:
        journal.note(
            f"There are too few different {noun} to choose a number of clusters, so all are in one. Give a number "
            "(cluster.k)."
        )
        return None
    if scan.objects < len(points):
        journal.note(f"The number of clusters was chosen on {scan.objects:,} random {noun}; all were then clustered.")
    survey = _judged(scan, values, noun, seed, journal)
    if not survey.has_clusters:
        journal.note(f"All {noun} were left in one cluster. To divide them anyway, give a number (cluster.k).")
        return Survey(scan, survey.structure, 1)
    k = best_k(scan)
    journal.note(f"The automatic choice (cluster.k) is {counted(k, 'cluster')}.")
    return Survey(scan, survey.structure, k, finer_peaks(scan, k))


def quick_survey(
    points: Matrix, values: Matrix, metric: Distance, noun: str, *, seed: int, journal: Journal
) -> Survey | None:
    """By Ward's linkage whatever the recipe's method: one tree serves every k, and outliers do not sway it."""
    # The Manhattan distance cannot do with fewer coordinates, which makes it slow on wide tables.
    ward = Hierarchical(method="hierarchical", distance="euclidean" if metric == "manhattan" else metric)
    scan = scan_of(points, ward, QUICK, seed=seed, journal=journal)
    return _judged(scan, values, noun, seed, journal) if scan else None


def _judged(scan: Scan, values: Matrix, noun: str, seed: int, journal: Journal) -> Survey:
    survey = Survey(scan, structure_of(scan, None if scan.options.metric == "given" else values, seed))
    if not survey.has_clusters or survey.structure == "extremes":
        journal.note(survey.verdict(noun))
    return survey
