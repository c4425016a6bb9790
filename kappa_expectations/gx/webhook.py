"""Post to a URL that is a secret."""

import json
from http.client import HTTPException
from importlib.metadata import version
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.request import HTTPRedirectHandler, Request, build_opener

from urllib3 import HTTPResponse, Retry
from urllib3.exceptions import InvalidHeader, MaxRetryError

_TIMEOUT_SECONDS = 10
_LONGEST_WAIT_SECONDS = 60
RETRIES = Retry(3, backoff_factor=0.5, status_forcelist=(408, 429, 500, 502, 503, 504))


class _NoRedirects(HTTPRedirectHandler):
    """A redirected POST loses its body, and would then look delivered."""

    def redirect_request(self, *args: Any, **kwargs: Any) -> None:
        return None


def post(url: str, payload: dict[str, Any], retries: Retry | None = None) -> str | None:
    """Says what went wrong, if anything, without the error's own text, which can quote the URL."""
    retries, answer = retries or RETRIES, None
    agent = f"kappa-expectations/{version('kappa-expectations')}"
    headers = {"Content-Type": "application/json", "User-Agent": agent}
    try:
        # urllib3 only decides about retries: its connections log the path, which is the secret.
        request = Request(url, json.dumps(payload).encode(), headers)
        build_opener(_NoRedirects).open(request, timeout=_TIMEOUT_SECONDS).close()
        return None
    except HTTPError as error:
        error.close()
        failure, answer = f"HTTP status {error.code}", HTTPResponse(headers=dict(error.headers))
        if error.code not in retries.status_forcelist:
            return failure
    except (OSError, ValueError, HTTPException) as error:
        failure = type(error.reason if isinstance(error, URLError) else error).__name__
    try:
        if answer is not None and (retries.get_retry_after(answer) or 0) > _LONGEST_WAIT_SECONDS:
            return failure
        retries = retries.increment()
        retries.sleep(answer)
    except (MaxRetryError, InvalidHeader):
        return failure
    return post(url, payload, retries)
