"""The image's health check: exits 0 if the bot answers. It runs twice a minute, so it imports little."""

import os
import sys
from http.client import HTTPConnection, HTTPException


def health_problem(port: int) -> str | None:
    connection = HTTPConnection("127.0.0.1", port, timeout=5)
    try:
        connection.request("GET", "/healthz")
        status = connection.getresponse().status
    except (OSError, HTTPException) as error:
        return f"Nothing answers on port {port}: {error}"
    finally:
        connection.close()
    return None if status == 200 else f"/healthz answered {status}"


if __name__ == "__main__":
    sys.exit(health_problem(int(os.environ.get("DAYKEEPER_PORT") or 8484)))
