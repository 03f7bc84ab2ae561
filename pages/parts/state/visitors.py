"""Knows one browser from another."""

import hashlib
import hmac
import secrets

COOKIE = "thresholdlab_visitor"
_SIGNING_KEY = secrets.token_bytes(32)


def _signed(name: str) -> str:
    return f"{name}.{hmac.new(_SIGNING_KEY, name.encode(), hashlib.sha256).hexdigest()}"


def is_visitor(token: str) -> bool:
    """Only a token that this server made names a workspace, so nobody can choose another's in advance."""
    return hmac.compare_digest(token.encode(), _signed(token.partition(".")[0]).encode())


def new_visitor() -> str:
    return _signed(secrets.token_hex(16))
