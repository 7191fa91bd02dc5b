"""The secrets that a visitor can hold: the ID of a job or of its link, a guest job's key and a user's API token."""

import hashlib
import re
import secrets

from django.utils.crypto import salted_hmac

# Crockford's base 32, which has no letters that are read as one another.
ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
MISREAD = str.maketrans("OIL", "011")
ID_LENGTH = 24
JOB_KEY = re.compile(r"key_[0-9a-f]{40}")


def new_job_id() -> str:
    """120 random bits."""
    return "".join(secrets.choice(ALPHABET) for _ in range(ID_LENGTH))


def tidy_job_id(typed: str) -> str:
    """The ID that was meant, whatever the letter case, spaces or punctuation."""
    return re.sub(r"[^0-9A-Z]", "", typed.upper()).translate(MISREAD)


def new_job_key() -> str:
    return f"key_{secrets.token_hex(20)}"


def new_token() -> str:
    return f"corazon_{secrets.token_hex(20)}"


def digest(secret: str) -> str:
    """What is stored in place of a key or token. They are long and random, so a fast hash is enough."""
    return hashlib.sha256(secret.encode()).hexdigest()


def keyed_digest(text: str) -> str:
    """For what is easy to guess, such as an address: without the site's key it cannot be found again."""
    return salted_hmac("jobs.secrets", text, algorithm="sha256").hexdigest()[:32]
