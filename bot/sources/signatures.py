"""Checks the signatures of webhook posts. Each check returns the delivery's id, or raises `UnknownToken`.

Signatures go by real time, never the product's clock.
"""

import hashlib
import hmac
from collections.abc import Mapping

from domain.refusal import UnknownToken
from domain.text import storable


def check_github(secret: str, body: bytes, headers: Mapping[str, str]) -> str:
    given = headers.get("X-Hub-Signature-256", "")
    if not given:
        raise UnknownToken("X-Hub-Signature-256 is missing; fill in Secret in the webhook's settings.")
    expected = "sha256=" + hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()
    if not hmac.compare_digest(expected.encode(), given.strip().encode(errors="replace")):
        raise UnknownToken("The signature is wrong; the webhook's Secret is not this source's.")
    return headers.get("X-GitHub-Delivery") or expected


def check_standard(secret: str, body: bytes, headers: Mapping[str, str]) -> str:
    from standardwebhooks import Webhook, WebhookVerificationError

    try:
        Webhook(secret).verify(body, dict(headers), json_parse=False)
    except (WebhookVerificationError, ValueError) as error:
        raise UnknownToken(_explain(str(error))) from None
    return headers["webhook-id"]


def _explain(library_error: str) -> str:
    if "timestamp too" in library_error:
        return "webhook-timestamp is more than 5 minutes from the bot's time; check both clocks."
    if "headers" in library_error.lower():
        return "Send the headers webhook-id, webhook-timestamp (epoch seconds) and webhook-signature."
    return "The signature is wrong; it must be made with this source's secret, over the body as it is sent."


def answer_to_challenge(secret: str, challenge: str) -> str:
    """Answers an endpoint check. It uses a key of its own, so nobody gets a delivery signed this way."""
    from standardwebhooks import Webhook

    return str(Webhook(secret).endpoint_verification_response(storable(challenge)))
