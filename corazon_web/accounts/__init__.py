"""Signing up, in and out, passwords, and the account page."""
