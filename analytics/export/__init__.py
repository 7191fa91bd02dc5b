"""What a user takes away from a result: figures as files, workbooks and the report."""
