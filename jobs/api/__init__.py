"""The HTTP API. It ignores cookies, so another site cannot act through a visitor's browser."""
