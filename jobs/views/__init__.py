"""The pages. A request only reads rows and stored files; all computing is done by workers."""
