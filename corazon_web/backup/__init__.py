"""A backup is a tar file of a data folder: uploads, results, gene sets, the secret key, and last a SQLite database.

It is SQLite whatever the instance runs on. So it restores into either database, and into a later version through the
ordinary migrations.
"""
