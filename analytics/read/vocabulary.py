"""What the names of rows and columns say about them. Patterns are matched against a name's `key`."""

import re
from functools import lru_cache


@lru_cache(maxsize=1024)
def key(name: str) -> str:
    """A name without its case and punctuation, so that `Gene ID`, `gene_id` and `GeneID` are one."""
    return re.sub(r"[\W_]+", "", name.lower())


class Names:
    def __init__(self, *patterns: str) -> None:
        self._pattern = re.compile("|".join(patterns))

    def __contains__(self, name: str) -> bool:
        return self._pattern.fullmatch(key(name)) is not None


IDENTIFIER = Names(
    "(?:gene|transcript|feature|probe|probeset|protein|locus|target|tracking|mirna|tag|otu|orf)s?"
    "(?:id|name|symbol|stableid|identifier|number)?s?",
    "(?:entrez|ncbi|ensembl|refseq|uniprot|hgnc|mgi|unigene|locuslink|affy|ilmn)"
    "(?:gene|transcript)?(?:id|symbol|acc)?s?",
    ".*entrez.*|ids?|idref|uid|uniqid|yorf|egid|name|symbol|identifier|accession|rownames?|transcriptclusterid",
)
# As written, since the key of "thyroid" ends the same way.
ENDS_IN_ID = re.compile(r"(?i)[\W_]ids?$")
SAMPLE_IDENTIFIER = Names("(?:sample|patient|subject|cell|run|library)s?(?:id|name|number)?s?|barcode")
# Over numbers, these may as well be the names of samples.
ALSO_A_SAMPLE = Names("protein|target|tag|probe|feature|transcript|mirna|locus|cell|patient|subject|run|library")
ROW_NUMBER = Names("index|idx|row|row(?:number|num|no|id)|n|no|nr|num|number|rank|order|x|unnamed0")
LENGTH = Names(
    "(?:gene|transcript|tx|feature|exon|exonic|cds|union|merged|total|mean|median|avg|effective|eff){0,3}"
    "(?:length|len|width|size)s?(?:in)?(?:bp|nt|bases)?",
    "transcriptlengthincludingutrsandcds|basepairs",
)
CHROMOSOME = Names("chr|chrom|chromosome|chromosomename|chromosomescaffoldname|seqnames?|seqid|contig|scaffold")
# Whatever these columns hold, they describe genes.
GENE_TRAIT = Names(
    "(?:gene|transcript|tx|cds|chrom|chr)(?:start|end|stop)(?:bp|pos|position)?|(?:start|end|stop)(?:bp|pos|position)",
    "strand|position|coordinates?|tss|gweight|gorder|gid|tax(?:on|onomy)?id|omim|(?:gene|transcript)?version",
    "(?:gene)?(?:length|size|width)(?:in)?kbp?|(?:gene)?gc(?:content|percent|pct)|(?:percent|percentage|pct)(?:gene)?gc.*",
    "(?:n|num|numberof)exons|exons|exoncount|(?:gene)?(?:description|biotype)|genetype|codeclass|class|cluster|module",
)
TIME = Names(
    "(?:time|timepoint|minute|hour|day|week)s?(?:in)?(?:h|hr|hrs|hours|min|minutes|d|days|weeks)?|zt|[hd]p[if]"
)
# Groupings of samples that are seldom what an experiment is about.
TECHNICAL = Names(
    ".*batch.*|(?:bio|tech|biological|technical)?rep(?:licate)?(?:id|no|number)?",
    "(?:seq|sequencing)?(?:lane|run|plate|flowcell|chip|slide)(?:id|no|number)?",
)
DONOR = Names("(?:donor|patient|subject|individual|animal|mouse|pair)(?:id|no|number)?")
# What the cells of one preparation share. Seurat calls it orig.ident.
SPECIMEN = Names("(?:bio)?(?:sample|specimen|library)(?:id|name|no|number)?|origident")
OUTCOME = Names("event|censor(?:ed|ing)?|dea(?:d|th)|vitalstatus|surv(?:ival)?.*|(?:os|pfs|dfs|rfs)(?:event|status)")
SAMPLE_TRAIT = Names(
    "(?:time|timepoint|age|dose|day|hour|week)s?(?:in)?(?:h|hr|hrs|hours|min|minutes|days|weeks|months|years)?",
    "eweight|eorder|batch|group|condition|treatment|class|label|cluster|replicate|sex|gender|stage|grade|status",
    "tissue|celltype|type|genotype|phenotype|diagnosis|donor|lane|plate|rin|bmi|lib(?:rary)?size|sizefactors?",
)

# Counters' tallies of the reads that they gave to no gene, and a spreadsheet's bottom lines. Matched as written.
NOT_A_GENE = (
    "^(?:(?:__)?(?:no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)"
    "|N_(?:unmapped|multimapping|noFeature|ambiguous)"
    "|(?i:(?:grand )?totals?(?:[ _](?:reads|counts))?|sum|mean|average|median):?)$"
)


def names_the_rows(name: str) -> bool:
    return name in IDENTIFIER or name in SAMPLE_IDENTIFIER or bool(ENDS_IN_ID.search(name))


def describes_genes(name: str) -> bool:
    is_identifier = (name in IDENTIFIER and name not in ALSO_A_SAMPLE) or bool(ENDS_IN_ID.search(name))
    return is_identifier or name in CHROMOSOME or name in GENE_TRAIT
