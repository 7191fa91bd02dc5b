from datetime import datetime

from django import template
from django.utils.safestring import SafeString

from analytics.phrases import in_bytes

register = template.Library()
# Django's filesizeformat counts in 1024s, and would not agree with the limits as they are set.
register.filter(in_bytes)


@register.filter(expects_localtime=True)
def as_time(at: datetime) -> SafeString:
    """times.js puts it into the reader's zone."""
    return SafeString(f'<time datetime="{at.isoformat()}">{at.day} {at:%b %Y, %H:%M %Z}</time>')
