"""The works that the methods paragraph cites, and a sentence that cites them."""

from typing import NamedTuple


class Statement(NamedTuple):
    sentence: str
    citations: tuple[str, ...] = ()


TMM = (
    "Robinson MD, Oshlack A (2010). A scaling normalization method for differential expression analysis of RNA-seq "
    "data. Genome Biology 11:R25."
)
MEDIAN_OF_RATIOS = (
    "Anders S, Huber W (2010). Differential expression analysis for sequence count data. Genome Biology 11:R106."
)
FPKM = (
    "Mortazavi A, Williams BA, McCue K, Schaeffer L, Wold B (2008). Mapping and quantifying mammalian transcriptomes "
    "by RNA-Seq. Nature Methods 5:621–628."
)
TPM = (
    "Wagner GP, Kin K, Lynch VJ (2012). Measurement of mRNA abundance using RNA-seq data: RPKM measure is "
    "inconsistent among samples. Theory in Biosciences 131:281–285."
)
QUANTILES = (
    "Bolstad BM, Irizarry RA, Åstrand M, Speed TP (2003). A comparison of normalization methods for high density "
    "oligonucleotide array data based on variance and bias. Bioinformatics 19:185–193."
)
LIMMA = (
    "Ritchie ME, Phipson B, Wu D, Hu Y, Law CW, Shi W, Smyth GK (2015). limma powers differential expression analyses "
    "for RNA-sequencing and microarray studies. Nucleic Acids Research 43:e47."
)
HIERARCHICAL = (
    "Murtagh F (1983). A survey of recent advances in hierarchical clustering algorithms. The Computer Journal "
    "26:354–359."
)
WARD = (
    "Ward JH (1963). Hierarchical grouping to optimize an objective function. Journal of the American Statistical "
    "Association 58:236–244."
)
LLOYD = "Lloyd SP (1982). Least squares quantization in PCM. IEEE Transactions on Information Theory 28:129–137."
KMEANS_STARTS = (
    "Arthur D, Vassilvitskii S (2007). k-means++: the advantages of careful seeding. Proceedings of the 18th ACM-SIAM "
    "Symposium on Discrete Algorithms, 1027–1035."
)
MEAN_SHIFT = (
    "Comaniciu D, Meer P (2002). Mean shift: a robust approach toward feature space analysis. IEEE Transactions on "
    "Pattern Analysis and Machine Intelligence 24:603–619."
)
GAP = (
    "Tibshirani R, Walther G, Hastie T (2001). Estimating the number of clusters in a data set via the gap statistic. "
    "Journal of the Royal Statistical Society B 63:411–423."
)
SILHOUETTE = (
    "Rousseeuw PJ (1987). Silhouettes: a graphical aid to the interpretation and validation of cluster analysis. "
    "Journal of Computational and Applied Mathematics 20:53–65."
)
ADJUSTED_RAND = "Hubert L, Arabie P (1985). Comparing partitions. Journal of Classification 2:193–218."
STABILITY = (
    "Hennig C (2007). Cluster-wise assessment of cluster stability. Computational Statistics & Data Analysis "
    "52:258–271."
)
DECISION_TREES = "Breiman L, Friedman JH, Olshen RA, Stone CJ (1984). Classification and Regression Trees. Wadsworth."
FALSE_DISCOVERIES = (
    "Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate: a practical and powerful approach to "
    "multiple testing. Journal of the Royal Statistical Society B 57:289–300."
)
MODERATED_T = (
    "Smyth GK (2004). Linear models and empirical Bayes methods for assessing differential expression in microarray "
    "experiments. Statistical Applications in Genetics and Molecular Biology 3:Article 3."
)
SELECTION_BIAS = (
    "Ambroise C, McLachlan GJ (2002). Selection bias in gene extraction on the basis of microarray gene-expression "
    "data. Proceedings of the National Academy of Sciences 99:6562–6566."
)
SCIKIT_LEARN = (
    "Pedregosa F et al. (2011). Scikit-learn: machine learning in Python. Journal of Machine Learning Research "
    "12:2825–2830."
)
PCA = (
    "Jolliffe IT, Cadima J (2016). Principal component analysis: a review and recent developments. Philosophical "
    "Transactions of the Royal Society A 374:20150202."
)
CLASSICAL_MDS = "Torgerson WS (1952). Multidimensional scaling: I. Theory and method. Psychometrika 17:401–419."
SMACOF = (
    "de Leeuw J (1977). Applications of convex analysis to multidimensional scaling. In Recent Developments in "
    "Statistics, 133–145. North-Holland."
)
NON_METRIC_MDS = "Kruskal JB (1964). Nonmetric multidimensional scaling: a numerical method. Psychometrika 29:115–129."
CORRESPONDENCE = "Greenacre M (2007). Correspondence Analysis in Practice, 2nd edition. Chapman & Hall/CRC."
TSNE = (
    "van der Maaten L, Hinton G (2008). Visualizing data using t-SNE. Journal of Machine Learning Research 9:2579–2605."
)
ISOMAP = (
    "Tenenbaum JB, de Silva V, Langford JC (2000). A global geometric framework for nonlinear dimensionality "
    "reduction. Science 290:2319–2323."
)
UMAP = (
    "McInnes L, Healy J, Melville J (2018). UMAP: Uniform Manifold Approximation and Projection for dimension "
    "reduction. arXiv:1802.03426."
)
TRUSTWORTHINESS = (
    "Venna J, Kaski S (2001). Neighborhood preservation in nonlinear projection methods: an experimental study. "
    "Artificial Neural Networks, ICANN 2001, 485–491."
)
