"""What a result folder holds."""

from analytics.recipe.reduce import METHODS

# The numbers behind the page's figures. Everything beside this folder is the user's to download.
VIEWS = "views"
ARCHIVE = "results.zip"

# In the order that the page lists them.
FILES = {
    "normalized.tsv": "The normalized values of every gene",
    "unscaled.tsv": "The same values before they were scaled",
    "clusters.tsv": "Each object's cluster and silhouette",
    "tree.tsv": "The merges of the tree, with their heights",
    "comparison.tsv": "Each gene's fold change between the two groups, with its p-value",
    "predictions.tsv": "Each prediction for an object that the model had not seen",
    "predictor_features.tsv": "The top features, and how often each was chosen",
    "labelled.tsv": "What the model predicts for the second table",
    "missing_genes.tsv": "The genes that the second table lacks",
    "choice_of_k.tsv": "The elbow, silhouette and gap statistic for each number of clusters",
    "bandwidths.tsv": "The number of clusters at each bandwidth that was tried",
    "stability.tsv": "How well each cluster comes back under resampling",
    "influence.tsv": "How much the clusters change without each attribute",
    "influence_labels.tsv": "Each object's cluster without each attribute",
    "markers.tsv": "The features that mark each cluster",
    "marker_genes.tsv": "The genes that are most raised in each group of samples",
    "marker_rules.tsv": "The rules of each decision tree",
    "enrichment.tsv": "The gene sets that each cluster is rich in",
    **{f"{name}.tsv": f"{method.title()}: each object's place on the map" for name, method in METHODS.items()},
    "pca_loadings.tsv": "What each principal component is made of",
    "ca_features.tsv": "The other side of the table on the map of correspondence analysis",
    "factors.tsv": "Each sample's library size and size factor",
    "excluded.tsv": "The genes that were not analysed, and why",
    "recipe.json": "Every option, to run the same analysis again",
    "summary.json": "Sizes, scores, notes and versions",
}


def in_page_order(names: list[str]) -> list[str]:
    return [name for name in FILES if name in names] + sorted(set(names) - set(FILES))
