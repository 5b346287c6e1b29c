# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Turns refusals and silences into the engine's errors, deciding which are worth another attempt."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from typing import Any

from ..._engine.errors import Conflict, NotFound, Retryable, ServiceError
from ..._http import failures as http
from ..._http.failures import BROKEN, TURNED_AWAY, Attempt, plain, policy_for, retry_after, retryable, short
from . import sdk

OVERLOADED = (429, 502, 503, 504)

_TEXT_KEYS = ("message", "faultstring", "description", "error_description")
# The word alone is not enough: a refusal by policy names rules such as `os-quota-sets:update`.
_QUOTA = re.compile(
    r"(quota|maximum number of).*exceed|exceed.*quota|quota (has been met|threshold)|over (quota|a limit)",
    re.IGNORECASE,
)
# Neutron answers these with 503, though only an operator can end them.
_LASTING = ("NoNetworkAvailable", "FlavorDisabled", "ServiceProfileDisabled")
# Magnum cannot show or list a cluster in the moment before it has made its node groups, and after it has removed them.
_NO_NODE_GROUPS = "field/attribute master_count"


def refusal(response: Any, attempt: Attempt) -> ServiceError:
    """The error for an HTTP error status."""
    status = response.status_code
    code, words, has_fault_form = _explanation(response)
    request_id = response.headers.get("x-openstack-request-id") or response.headers.get("x-compute-request-id")
    message = f"{attempt.title} answered {status}: {words.rstrip('.')}"
    message += f" (request {request_id})." if request_id else "."
    details: dict[str, Any] = {"status": status, "code": code, "words": words}
    if status in (403, 409, 413) and (code == "OverQuota" or _QUOTA.search(words)):
        return ServiceError(f"{message} The quota is used up: free some, or ask for more.", **details)
    if code in _LASTING:
        return ServiceError(f"{message} Another attempt cannot help: ask the cloud's operator.", **details)
    if status == 404 and (request_id or has_fault_form):
        return NotFound(message, **details)
    if status in (409, 412):
        return Conflict(message, **details)
    pause = retry_after(response.headers)
    policy = policy_for(status)
    if status == 404:
        message, policy = f"{message} That comes from a gateway or a wrong URL, not from the service.", BROKEN
    elif status == 413 and pause:  # how older services limit rates
        policy = TURNED_AWAY
    elif status == 400 and not attempt.writes and _NO_NODE_GROUPS in words:
        policy = BROKEN
    if not policy:
        return ServiceError(message + _advice(status, words), **details)
    return retryable(message, attempt, policy, pause, **details)


def unreadable(response: Any, attempt: Attempt) -> Retryable:
    """The error for a success whose body is not what the service would send."""
    body = plain(response.text).rstrip(".") if "html" in response.headers.get("Content-Type", "") else ""
    message = f"{attempt.title} answered {response.status_code}, but not with the API's JSON"
    return garbled(f"{message}: {body}." if body else f"{message}.", attempt)


def garbled(message: str, attempt: Attempt) -> Retryable:
    return retryable(message, attempt, BROKEN)


def silence(error: BaseException, attempt: Attempt, *, was_up: bool = False) -> ServiceError:
    """The error for a request that got no answer. A service that `was_up` is probably restarting."""
    return http.silence(
        error,
        attempt,
        unconnected=sdk.urllib3.exceptions.ConnectTimeoutError,
        timed_out=sdk.requests.Timeout,
        tls_options="the URL, `ca_cert` and `client_cert`",
        was_up=was_up,
    )


def _explanation(response: Any) -> tuple[str, str, bool]:
    """The error's type if the service names one, its text, and whether it has the form of a service's own fault."""
    try:
        body = response.json()
    except ValueError:
        return "", plain(response.text) or response.reason or "no reason given", False
    with suppress(KeyError, TypeError, ValueError):
        body = json.loads(body["error_message"])  # Ironic wraps its fault as JSON text
    if findings := _validation_errors(body):
        return str(body.get("type", "")), short("; ".join(findings)), True
    # Glance and Octavia answer flat; Keystone, Nova, Neutron and Cinder wrap the fault in one key.
    for fault in (body, *body.values()) if isinstance(body, dict) else ():
        if isinstance(fault, list) and fault and isinstance(fault[0], dict) and fault[0].get("detail"):
            return "", short(str(fault[0]["detail"])), True  # the API working group's form, which Magnum has
        if isinstance(fault, dict) and (words := next(filter(None, map(fault.get, _TEXT_KEYS)), None)):
            has_fault_form = fault is not body or "faultstring" in fault or "title" in fault
            return str(fault.get("type", "")), short(str(words).replace("<br />", " ")), has_fault_form
    return "", short(response.text), False


def _validation_errors(body: Any) -> list[str]:
    """Designate answers an invalid body with no message, but with a list of what is wrong and where."""
    try:
        return [
            f"{'.'.join(map(str, error['path']))}: {error['message']}" if error.get("path") else str(error["message"])
            for error in body["errors"]["errors"]
        ]
    except (AttributeError, KeyError, TypeError):
        return []


def _advice(status: int, words: str) -> str:
    if "Expecting to find domain" in words:
        return " Add `user_domain_name` and `project_domain_name`, which are often Default."
    if status == 403:
        return " Check that this user has the role that the cloud's policy asks for."
    if status == 501:
        return " The provider does not support this: leave the option out, or choose another provider."
    if "Unrecognized attribute" in words:
        return " This cloud lacks the Neutron extension for it: leave the option out."
    return ""
