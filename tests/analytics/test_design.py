import polars as pl
import pytest

from analytics.design import smallest_groups, suggested_groups
from tests.analytics.examples import cloud, run_with_sheet


@pytest.mark.parametrize(
    ("names", "groups"),
    [
        ("untreated1 untreated2 treated1 treated2", "untreated untreated treated treated"),
        ("day0_rep1 day0_rep2 day7_rep1 day7_rep2", "day0 day0 day7 day7"),
        ("0h_A 24h_A 0h_B 24h_B", "0h 24h 0h 24h"),
        ("Ctrl_1 ctrl_2 KO_1 KO_2", "Ctrl Ctrl KO KO"),
        ("wt_1.bam wt_2.bam ko_1.bam ko_2.bam", "wt wt ko ko"),
        ("WT_1_S1_L001_R1 WT_2_S2_L002_R1 KO_1_S3_L001_R1 KO_2_S4_L002_R1", "WT WT KO KO"),
        ("R1L1Kidney R1L2Liver R2L3Kidney R2L4Liver", "Kidney Liver Kidney Liver"),
        ("P1_tumor P1_normal P2_tumor P2_normal", "tumor normal tumor normal"),
    ],
)
def test_groups_are_suggested_from_names(names, groups):
    assert suggested_groups(names.split()) == groups.split()


@pytest.mark.parametrize(
    "names",
    [
        "S1 S2 S3 S4",
        "liver brain heart lung",
        "SRR1039598 SRR1039599 SRR1039600 SRR1039601",
        "tumour_8 tumour_9 tumour_108 tumour_109",
        "DG_ACTTGA_L002_R1 DH_CAGATC_L002_R1 LA_GATCAG_L001_R1 LB_TGACCA_L001_R1",
        "t_0 t_10 t_20 t_30 t_40 t_50 t_100 t_110 t_120",
    ],
)
def test_serial_numbers_and_lanes_suggest_no_groups(names):
    assert suggested_groups(names.split()) is None


def test_samples_without_a_value_are_not_a_group():
    samples = pl.DataFrame({"id": list("abcde"), "full": list("xxyyy"), "partial": ["x", "x", "x", None, None]})
    assert smallest_groups(samples) == {"full": 2}


@pytest.mark.parametrize(("runs", "kept"), [("aaaabbbbcc", None), ("aaaabbbcbc", "group")])
def test_the_recommended_recipe_protects_only_what_can_be_told_from_the_batch(runs, kept):
    recipe = {"normalize": {"remove_batch": "run"}, "compare": {"by": "group", "groups": ["x", "y"]}, "cluster": None}
    result = run_with_sheet(cloud(30, 10), {"group": [*"xxyyxxyyzz"], "run": [*runs]}, preset="recommended", **recipe)
    assert result.recipe.normalize.keep_effect == kept
