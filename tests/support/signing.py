import hmac
import re
from datetime import UTC, datetime

from standardwebhooks import Webhook


def signed_headers(recipe, body, github_event):
    """For GitHub's route and the signed one alike, with the secret in the answer to `/source add`."""
    secret, now = re.search(r"whsec_\w+", recipe)[0], datetime.now(UTC)
    digest = hmac.new(secret.encode(), body, "sha256").hexdigest()
    return {
        "X-Hub-Signature-256": f"sha256={digest}",
        "X-GitHub-Event": github_event,
        "webhook-id": digest,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(secret).sign(digest, now, body.decode()),
    }
