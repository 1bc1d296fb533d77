"""Join tokens, from a library that is independent of the server's."""

import secrets
import time

import jwt

SECRET = "the first secret: 3c1f9a7be2d04c58a6"


def mint(secret=SECRET, algorithm="HS256", **claims):
    serial = secrets.token_hex(8)
    claims = {"sub": f"user-{serial}", "exp": time.time() + 600, "jti": serial} | claims
    return jwt.encode({key: value for key, value in claims.items() if value is not None}, secret, algorithm)
