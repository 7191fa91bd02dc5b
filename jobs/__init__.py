"""Uploads, jobs and their states, the workers that run them, and their pages and API."""
