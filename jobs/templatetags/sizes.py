from django import template

from analytics.phrases import in_bytes

register = template.Library()
# Django's filesizeformat counts in 1024s, and would not agree with the limits as they are set.
register.filter(in_bytes)
