"""The one blocked, threaded distance engine under every method that needs distances.

Most distances come from products, which take half the work of differences but lose the digits of close points. So
searches run in single precision with a proven margin, and whatever passes is measured again from its differences in
double precision, as is any pair that is close beside its length: no answer is approximate.
"""
