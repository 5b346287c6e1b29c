# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Comparing a password, which Keystone never shows, by logging in with it."""

from __future__ import annotations

from ..._engine.applying.locks import locked
from ..._engine.errors import ServiceError
from ..api.cloud import OpenStack
from .sessions import by, request_token

# Keystone gives these refusals only after it has found the password right.
_RIGHT_BUT_NOT_ENOUGH = ("password is expired", "required_auth_methods", "Insufficient auth methods")


def is_password_of(cloud: OpenStack, user_id: str, password: str) -> bool:
    """A wrong one counts towards locking the account, so all tasks and forks of a run try it only once."""
    with locked([f"password of {user_id}"], cloud.deadline):
        if cloud.run_cache.get(_refusal_key(user_id, password)):
            return False
        is_right = _try(cloud, user_id, password)
        if not is_right:
            cloud.run_cache.put(_refusal_key(user_id, password), "refused")
        return is_right


def forget_refusal(cloud: OpenStack, user_id: str, password: str) -> None:
    cloud.run_cache.put(_refusal_key(user_id, password), "")


def _refusal_key(user_id: str, password: str) -> str:
    return f"password {user_id} {password}"


def _try(cloud: OpenStack, user_id: str, password: str) -> bool:
    try:
        request_token(cloud, by("password", user={"id": user_id, "password": password}), "unscoped")
    except ServiceError as error:
        if error.status != 401:
            raise
        return any(words in error.words for words in _RIGHT_BUT_NOT_ENOUGH)
    return True
