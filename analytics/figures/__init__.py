"""Figures as data: described once, stored with a result, and drawn alike on the page and in exported files."""
