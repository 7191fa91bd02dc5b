"""Three ways to build a tree with no distance matrix. Each gives its merges as rows of two points and a height."""
