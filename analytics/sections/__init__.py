"""One module per part of the result page: each turns what was found into sentences, tables and charts."""
