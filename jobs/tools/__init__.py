"""The Tools tab: scoring predictions that were made elsewhere, and single tests. Neither makes a job."""
