"""A throwaway project with a user of its own, removed afterwards with everything in it."""

import subprocess
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import openstack

from .configuration import cloud_entry
from .layout import BIN, PASSWORD, PORTS
from .lifecycle import is_running
from .service import Project
from .services import CLEANING_ORDER, MEMBER_ROLES


def connect(user: str, domain: str = "Default") -> Any:
    entry: dict[str, Any] = cloud_entry(user, domain)
    connection = openstack.connect(load_yaml_config=False, load_envvars=False, **entry)
    connection.session.session.trust_env = False  # Loopback traffic must not go to the user's HTTP proxy.
    auth: Any = connection.session.auth
    forget_token = auth.invalidate

    def forget_token_and_wait() -> bool:
        """Keystone counts whole seconds, so a revocation also voids a token that is issued just after it."""
        time.sleep(1)
        forget_token()
        return True  # so that the request is repeated, even if another thread has forgotten the token first

    auth.invalidate = forget_token_and_wait
    return connection


@cache
def admin_connection() -> Any:
    return connect("admin")


@cache
def find_role(name: str) -> Any:
    return admin_connection().identity.find_role(name, ignore_missing=False)


@contextmanager
def temporary_project(prefix: str, *, quick_login: bool = False) -> Iterator[Project]:
    """With `quick_login`, checking the password costs Keystone next to nothing: right for tests, not for timing."""
    name = f"{prefix}-{uuid.uuid4().hex[:8]}"
    admin = admin_connection()
    with ExitStack() as cleanup:
        record = admin.identity.create_project(name=name, domain_id="default")
        cleanup.callback(admin.identity.delete_project, record)
        secret = {} if quick_login else {"password": PASSWORD}
        user = admin.identity.create_user(name=name, domain_id="default", **secret)
        cleanup.callback(admin.identity.delete_user, user)
        if quick_login:
            _set_quick_password(user.id)
        for role in MEMBER_ROLES:
            admin.identity.assign_project_role_to_user(record, user, find_role(role))
        project = Project(name, record.id, cloud_entry(name), connect(name))
        cleanup.callback(_empty, project, admin)
        yield project


def grant(project: Project, role: str) -> None:
    """Give the project's user another role. A token from before may not show it, so do this before any task."""
    admin_connection().identity.assign_project_role_to_user(project.id, project.sdk.current_user_id, find_role(role))
    project.sdk.session.auth.auth_ref = None


def _set_quick_password(user_id: str) -> None:
    script = Path(__file__).with_name("shims") / "lab_quick_password.py"
    subprocess.run([BIN / "python", "-I", script, str(PORTS["mysql"]), user_id, PASSWORD], check=True)


def _empty(project: Project, admin: Any) -> None:
    for service in CLEANING_ORDER:
        if not service.optional or is_running(service):
            service.empty(project, admin)
