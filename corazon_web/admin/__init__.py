"""The admin's pages. They name a job by its number, and show neither its ID nor its name, table or results."""
