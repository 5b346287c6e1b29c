"""The parts that the services' configuration files share, and clouds.yaml for the lab's users."""

from collections.abc import Mapping
from pathlib import Path

import yaml

from .layout import ADDRESS, CLOUDS_YAML, DATA, ETC, PASSWORD, PORTS, REGION, url
from .profiles import PROFILE, Sections
from .steps import write

UNLIMITED = -1
RARE_HEARTBEATS = {"report_interval": 60, "service_down_time": 300}


def credentials() -> dict[str, object]:
    """How one service logs in to call another."""
    return {
        "auth_type": "password",
        "auth_url": f"{url('keystone')}/v3",
        "username": "service",
        "password": PASSWORD,
        "project_name": "service",
        "user_domain_id": "default",
        "project_domain_id": "default",
    }


def client() -> dict[str, object]:
    return {**credentials(), "region_name": REGION}


def service_user() -> dict[str, object]:
    return {**credentials(), "send_service_user_token": True}


def token_validation() -> dict[str, object]:
    return {
        **client(),
        "www_authenticate_uri": url("keystone"),
        "interface": "public",
        "service_token_roles_required": True,
    }


def database_url(name: str) -> str:
    return f"mysql+pymysql://root@{ADDRESS}:{PORTS['mysql']}/{name}?charset=utf8"


def write_ini(path: Path, *layers: Sections) -> None:
    merged: dict[str, dict[str, object]] = {}
    for layer in layers:
        for section, options in layer.items():
            merged.setdefault(section, {}).update(options)
    write(path, "\n".join(f"[{section}]\n{format_options(options)}" for section, options in merged.items()))


def format_options(options: Mapping[str, object]) -> str:
    return "".join(f"{name} = {value}\n" for name, value in options.items())


def database(name: str, section: str = "database") -> Sections:
    return {section: {"connection": database_url(name), "max_pool_size": 10, "max_overflow": 50}}


def common(name: str) -> Sections:
    (DATA / name).mkdir(exist_ok=True)
    return {
        "DEFAULT": {
            "host": "lab",
            "my_ip": ADDRESS,
            "state_path": DATA / name,
            "use_stderr": True,
            "transport_url": f"rabbit://lab:{PASSWORD}@{ADDRESS}:{PORTS['rabbitmq']}/",
        },
        "oslo_concurrency": {"lock_path": DATA / name / "locks"},
        "oslo_messaging_notifications": {"driver": "noop"},
        "oslo_messaging_rabbit": {"heartbeat_timeout_threshold": 0},
        "keystone_authtoken": token_validation(),
    }


def of_profile(name: str) -> Sections:
    """What the profile changes in a service's settings. It is the last layer of the service's configuration."""
    settings = PROFILE.settings.get(name, {})
    if name not in PROFILE.policies:
        return settings
    policy = ETC / f"{name}-policy.yaml"
    write(policy, yaml.safe_dump(PROFILE.policies[name]))
    return {**settings, "oslo_policy": {"policy_file": policy}}


def cloud_entry(user: str, domain: str = "Default") -> dict[str, object]:
    """The clouds.yaml entry of a user who works in the project of the same name."""
    return {
        "region_name": REGION,
        "auth": {
            "auth_url": f"{url('keystone')}/v3",
            "username": user,
            "password": PASSWORD,
            "project_name": user,
            "user_domain_name": domain,
            "project_domain_name": domain,
        },
    }


def write_clouds() -> None:
    clouds = {"lab": cloud_entry("demo"), "lab-admin": cloud_entry("admin")}
    if PROFILE.operator_domain:
        clouds["lab-operator"] = cloud_entry("operator", PROFILE.operator_domain)
    write(CLOUDS_YAML, yaml.safe_dump({"clouds": clouds}))
