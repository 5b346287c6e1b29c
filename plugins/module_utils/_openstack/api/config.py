# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Works out which cloud a task means, through the SDK's configuration loader."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from ..._engine.errors import InvalidInput, concerning, joined, quoted
from ..._engine.polling import Deadline
from ..._engine.run_cache import RunCache
from ..._engine.schema.values import IS_EMPTY, Number, Values, is_empty, suggestion
from . import config_files, profiles, sdk
from .options import LOGIN_SECRETS, SCOPE_KEYS, is_selecting

_SDK_NAMES = {
    "auth": "auth",
    "auth_type": "auth_type",
    "region_name": "region_name",
    "interface": "interface",
    "validate_certs": "verify",
    "ca_cert": "cacert",
    "client_cert": "cert",
    "client_key": "key",
    "api_timeout": "api_timeout",
}
_FILES = {"cacert": "ca_cert", "cert": "client_cert", "key": "client_key"}
_URL = re.compile(r"https?://\S+", re.IGNORECASE)

# Each row is one choice with several spellings. A task that makes it overrides them all.
_CHOICES = (
    {*LOGIN_SECRETS},
    {*SCOPE_KEYS},
    {"project_domain_id", "project_domain_name"},
    {"user_id", "username"},
    {"user_domain_id", "user_domain_name"},
    {"application_credential_id", "application_credential_name"},
    {"verify", "insecure"},
    {"interface", "endpoint_type"},
)


def _load_clouds(file: str | None, cache: RunCache, timeout: float, *, for_login: bool = True) -> Any:
    """The SDK's view of clouds.yaml and the OS_* variables, for this task's directory and environment."""

    class Config(sdk.OpenStackConfig):  # defined here, as the SDK may be missing when this file is imported
        def _load_config_file(self) -> Any:
            return config_files.read("clouds", file or os.environ.get("OS_CLIENT_CONFIG_FILE"))

        def _load_secure_file(self) -> Any:
            return config_files.read("secure", os.environ.get("OS_CLIENT_SECURE_FILE"))

        def _load_vendor_file(self) -> Any:
            return config_files.read("clouds-public")

        def _expand_vendor_profile(self, name: str | None, cloud: dict[str, Any], our_cloud: dict[str, Any]) -> None:
            def expand() -> dict[str, Any]:
                settings: dict[str, Any] = {}
                super(Config, self)._expand_vendor_profile(name, settings, our_cloud)
                return settings

            profile = our_cloud.get("profile", our_cloud.get("cloud"))
            if not profile or profile in (self._load_vendor_file()[1] or {}).get("public-clouds", ()):
                cloud.update(expand())
            else:
                cloud.update(profiles.settings_of(str(profile), expand, cache, Deadline(timeout)))

        def auth_config_hook(self, config: dict[str, Any]) -> dict[str, Any]:
            return _with_auth_type(config) if for_login else config

    try:
        return Config(app_name="plumbline")
    except (sdk.SDKException, AttributeError, TypeError, ValueError) as error:
        raise InvalidInput(f"The cloud configuration is not valid: {error}") from None


def load_region(options: Values, cache: RunCache, timeout: float) -> Any:
    """The SDK's CloudRegion for these connection options."""
    config = _load_clouds(options.get("clouds_file"), cache, timeout)
    settings = _task_settings(options)
    clouds = config.cloud_config["clouds"]
    known = sorted(set(clouds) - {config.envvar_key, "defaults"})
    where = _whereabouts(config.config_filename, known)
    name = settings.pop("cloud", None) or _default_cloud(config, settings, known)
    if name and name not in clouds:
        raise InvalidInput(f"Unknown cloud {quoted(name)}. {where}{suggestion(name, known)}")
    if name:
        clouds[name] = _without_overridden(clouds[name], settings)
        _check_scope(clouds[name] | clouds[name]["auth"], name if name in known else None)
    config.default_cloud = name
    try:
        region = config.get_one(**settings)
    except sdk.SDKException as error:
        raise InvalidInput(f"The cloud's settings are not valid: {error}") from None
    except (sdk.auth_errors.ClientException, AttributeError, TypeError) as error:
        whose = f" to cloud {quoted(name)}" if name in known else ""
        advice = f"Check `cloud`, OS_CLOUD, `auth` and the OS_* variables. {where}"
        cause = re.sub(r".* got an unexpected keyword argument", "this `auth_type` takes no", str(error)).rstrip(".")
        raise InvalidInput(f"Cannot tell how to log in{whose}: {cause}. {advice}") from None
    except (LookupError, ValueError):  # the text could be part of a secret
        raise InvalidInput("A setting of the cloud has braces that name no other setting. Write them twice.") from None
    with concerning("api_timeout"):
        Number().parse(region.config.get("api_timeout") or 0)
    _check_files(region.config)
    _check_urls(region.config | region.config["auth"])
    return region


def describe_target(options: Values, cache: RunCache, timeout: float) -> dict[str, Any]:
    """What decides which resources these options lead to: URLs, region, user and scope, but no password."""
    settings = dict(load_region(options, cache, timeout).config)
    settings |= settings.pop("auth")
    # A token carries its scope within it.
    return {key: value for key, value in settings.items() if is_selecting(key) or key == "token"}


def list_clouds(file: str | None) -> list[str]:
    return list(_load_clouds(file, RunCache(), timeout=0).get_cloud_names())


def list_regions(name: str, file: str | None, cache: RunCache, timeout: float) -> list[Values]:
    """Connection options for each region that a cloud's entry or its profile lists."""
    config = _load_clouds(file, cache, timeout)
    try:
        return [
            {"cloud": name, "clouds_file": file} | ({"region_name": region["name"]} if region["name"] else {})
            # The SDK's public get_all fails for every cloud if the entry of any one is incomplete.
            for region in config._get_regions(name)
        ]
    except sdk.SDKException as error:
        raise InvalidInput(f"The cloud configuration is not valid: {error}") from None


def read_settings(names: Collection[str], cache: RunCache, timeout: float) -> list[tuple[str, dict[str, Any]]]:
    """The named clouds, or all, once for each region. An entry need not be enough to log in with."""
    config = _load_clouds(None, cache, timeout, for_login=False)
    known = list(config.get_cloud_names())
    for name in (name for name in names if name not in known):
        raise InvalidInput(
            f"Unknown cloud {quoted(name)}. {_whereabouts(config.config_filename, known)}{suggestion(name, known)}"
        )
    found = []
    for name in (name for name in known if name in (names or known)):
        try:
            for region in filter(None, config._get_regions(name)):
                try:
                    one = config.get_one(name, region_name=region["name"])
                except sdk.auth_errors.ClientException:  # such as a missing `auth_url`
                    one = config.get_one(name, region_name=region["name"], validate=False)
                found.append((name, dict(one.config)))
        except (sdk.SDKException, AttributeError, TypeError) as error:
            raise InvalidInput(f"The settings of cloud {quoted(name)} are not valid: {error}") from None
        except (LookupError, ValueError):  # the text could be part of a secret
            raise InvalidInput(f"A setting of cloud {quoted(name)} has braces that name no other setting.") from None
    return found


def _task_settings(options: Values) -> dict[str, Any]:
    cloud = options.get("cloud", "")
    if isinstance(cloud, (list, bool)):
        raise InvalidInput("cloud: must be a name, or a mapping like an entry of clouds.yaml.")
    given = cloud if isinstance(cloud, Mapping) else {"cloud": str(cloud)}
    settings = {str(key): value for key, value in given.items() if value is not None}
    if not isinstance(auth := settings.get("auth", {}), Mapping):
        raise InvalidInput("cloud: `auth` must be a mapping of keys to values.")
    settings |= {theirs: options[ours] for ours, theirs in _SDK_NAMES.items() if options.get(ours, "") != ""}
    return settings | {"auth": {**auth, **options.get("auth", {})}}


def _whereabouts(file: str | None, known: list[str]) -> str:
    if file:
        return f"{file} has: {joined(known)}." if known else f"{file} has no cloud under `clouds:`."
    chosen = os.environ.get("OS_CLIENT_CONFIG_FILE")
    return f"OS_CLIENT_CONFIG_FILE names {chosen}, which cannot be read." if chosen else "No clouds.yaml was found."


def _default_cloud(config: Any, settings: Mapping[str, Any], known: list[str]) -> str | None:
    """For a task that names none. One with a URL of its own must not get the settings of a file's other cloud."""
    variables = config.cloud_config["clouds"].get(config.envvar_key)
    if not (settings["auth"].get("auth_url") or settings.get("auth_url")):
        if chosen := os.environ.get("OS_CLOUD"):
            return chosen
        if len(known) == 1 and not {"auth_url", "endpoint"} & set(variables or ()):  # OS_FAMILY is no cloud
            return known[0]
    return config.envvar_key if variables else None


def _without_overridden(entry: Mapping[str, Any], settings: Mapping[str, Any]) -> dict[str, Any]:
    """The SDK would let OS_PROJECT_NAME, or a file's project_id, beat the project that the task names."""
    given = {*settings, *settings["auth"]} - {"auth", "region_name"}  # the SDK checks a region against the entry
    if "auth_url" in given and given.intersection(LOGIN_SECRETS):
        given.add("auth_type")
    if "application_credential_secret" in given:
        given.add("project_id")  # it brings its own project, and Keystone refuses any other scope
    overridden = given.union(*(choice for choice in _CHOICES if choice & given))
    return {key: value for key, value in entry.items() if key not in overridden} | {
        "auth": {key: value for key, value in entry.get("auth", {}).items() if key not in overridden}
    }


def _with_auth_type(config: dict[str, Any]) -> dict[str, Any]:
    """The SDK assumes a password even where there is none."""
    given = config | config["auth"]
    secrets = {name: given[name] for name in LOGIN_SECRETS if given.get(name) is not None}
    for name, value in secrets.items():
        if not isinstance(value, str):
            raise InvalidInput(f"The {name} is not text as YAML reads it. Put quotes around it.")
    if config["auth_type"] == "password" and not secrets.get("password"):
        if secrets.get("application_credential_secret"):
            return config | {"auth_type": "v3applicationcredential"}
        if secrets.get("token"):
            return config | {"auth_type": "token"}
        if config["auth"].get("auth_url") or config.get("auth_url"):
            raise InvalidInput("There is no password to log in with. Add it to `auth`, clouds.yaml or secure.yaml.")
    return config


def _check_scope(entry: Mapping[str, Any], cloud: str | None) -> None:
    """Keystone takes an empty project to mean the user's default one. An application credential brings its own."""
    keys = [key for key in SCOPE_KEYS if key in entry]
    if keys and all(is_empty(entry[key]) for key in keys) and not entry.get("application_credential_secret"):
        setting = f"`{keys[0]}` of cloud {quoted(cloud)}" if cloud else f"OS_{keys[0].upper()}"
        raise InvalidInput(f"{setting} {IS_EMPTY}")


def _check_files(config: Mapping[str, Any]) -> None:
    for theirs, ours in _FILES.items():
        is_used = theirs != "cacert" or (config.get("verify", True) and not config.get("insecure"))
        if is_used and (path := config.get(theirs)) and not os.access(Path(str(path)).expanduser(), os.R_OK):
            raise InvalidInput(f"{ours}: cannot read {path}.")


def _check_urls(config: Mapping[str, Any]) -> None:
    for key, url in config.items():
        is_url = url and key.endswith(("auth_url", "endpoint", "endpoint_override"))
        if is_url and not _URL.fullmatch(str(url)):
            raise InvalidInput(f"{key} must start with https:// or http:// and have no spaces, but is {quoted(url)}.")
        if is_url and not _has_valid_host(str(url)):
            raise InvalidInput(f"{key} has no valid host and port: {quoted(url)}.")


def _has_valid_host(url: str) -> bool:
    try:
        return bool(sdk.urllib3.util.parse_url(url).host)
    except ValueError:
        return False
