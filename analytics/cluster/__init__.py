"""One module per clustering method, each with a function `cluster`; `dispatch` chooses among them."""
