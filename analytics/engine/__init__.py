"""The one blocked, threaded distance engine under every method that needs distances.

Distances are summed from coordinate differences, so close points lose no digits. Searches run in single precision
with a proven margin, and whatever passes is measured again in double precision: no answer is approximate.
"""
