# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Application credentials. Keystone changes nothing of one, and lets only its own user create it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from typing import Any

from ..._engine.errors import Conflict, Failure, InvalidInput, ServiceError, concerning, joined, quoted, unless_refused
from ..._engine.files import can_create
from ..._engine.kind import Order, Proposal
from ..._engine.marks import Marks
from ..._engine.plan import Action, Blocker, SideEffect
from ..._engine.schema.containers import ListOf, MapOf, Struct
from ..._engine.schema.fields import Field, Note, Role, Unset
from ..._engine.schema.moment import Moment, has_passed
from ..._engine.schema.pending import is_pending
from ..._engine.schema.references import Link, Ref
from ..._engine.schema.values import Boolean, Path, Resource, Text, Values, without
from ..._engine.traits import WithExtraResults
from ..api.cloud import OpenStack, path
from ..api.rest import Listing, rest_kind
from .base import DESCRIPTION, KeystoneKind, name_field, reference_with_domain
from .credential_secret import LONGEST, generate_secret, is_secret_of, store_secret, stored_secret
from .credential_values import ROLES, with_implied
from .service import KEYSTONE
from .sessions import by, log_in, own_credential_id, own_identity

_SECRET = Text(longest=LONGEST)
_FILE, _PASSWORD = "secret_file", "user_password"
_IS_GENERATED = Note("the secret was generated, and is kept nowhere", False)
_REACHING = ("region_name", "interface", "verify", "cacert", "cert", "key", "api_timeout", "identity_api_version")


def _checked_rule(rule: Values) -> Values:
    if not rule["path"].startswith("/"):
        raise InvalidInput("path: must start with a slash.")
    return rule


_ACCESS_RULE = Struct(
    (
        Field("service", Text(longest=64), "The service's type in the catalog, such as V(compute).", required=True),
        Field("path", Text(longest=225), "The path, in which C(*) is one segment and C(**) any.", required=True),
        Field("method", Text(("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")), "The method.", required=True),
    ),
    _checked_rule,
)


def _is_anothers(cloud: OpenStack, values: Values) -> bool:
    return bool(values.get("user", cloud.user_id) != cloud.user_id)


@contextmanager
def _as_creator(cloud: OpenStack, values: Values) -> Iterator[OpenStack]:
    """Keystone gives a new credential the user and the project of the token that asks for it."""
    if not _is_anothers(cloud, values) and values["project_id"] == cloud.token_project:
        yield cloud
        return
    user = {"id": values.get("user", cloud.user_id), "password": values.get(_PASSWORD)}
    identity = by("password", user=user) if _PASSWORD in values else own_identity(cloud)
    if not identity or not (creator := log_in(cloud, identity, values["project_id"])):
        check = f"`{_PASSWORD}`, and that" if _PASSWORD in values else "that the task logs in with a password, that"
        raise Failure(
            f"its user cannot log in to project {values['project_id']}. "
            f"Check {check} the user has a role there, and that both are enabled."
        )
    with closing(creator.client):
        yield creator


def _token(cloud: OpenStack) -> Resource:
    """As Keystone sees it now. An earlier task may have given the user roles that its login did not show."""
    subject = {"X-Subject-Token": cloud.client.access(cloud.deadline).auth_token}
    return dict(cloud.request(KEYSTONE, "GET", "/auth/tokens", params={"nocatalog": ""}, headers=subject)["token"])


class ApplicationCredential(KeystoneKind, WithExtraResults[OpenStack]):
    name = "application_credential"
    summary = "Manage an application credential"
    details = (
        "Without O(secret) or O(secret_file), a task generates the secret, returns it once and stores it nowhere. Set "
        "C(no_log) on such a task. A topology returns no secret, and so needs one of those options.",
        "Keystone changes nothing in place. To rotate a credential without an outage, create one under a new name, "
        "hand it out, and then delete the old one.",
    )
    collection, singular, plural = "/application_credentials", "application_credential", "application_credentials"
    sdk_class = "identity.v3.application_credential.ApplicationCredential"
    can_be_renamed = False
    also_returns = (
        Field(
            "cloud",
            MapOf(),
            "Settings that log in with it, for O(cloud) or C(clouds.yaml). They hold the secret only in the run that "
            "returns that.",
        ),
    )
    fields = (
        *reference_with_domain("user", "identity_user", "Whose it is. Without it, the user of the credentials."),
        name_field(),
        Field(
            _PASSWORD,
            _SECRET,
            "The password of another O(user), as whom the task logs in to create it.",
            Role.SETTING,
            secret=True,
        ),
        Field(
            "project",
            Ref("project"),
            "The project that it logs in to, for admins. Without it, that of the credentials. Creating one for another "
            "O(user) requires it.",
            Role.SETTING,
            unset=Unset.REFUSED,
        ),
        Field("project_id", Text(), "The id of that project.", Role.FIXED, option=False),
        replace(DESCRIPTION, role=Role.FIXED),
        Field(
            "roles",
            ROLES,
            "The exact roles, apart from those that they imply. Without it, a new one gets all that its user has.",
            Role.FIXED,
            unset=Unset.REFUSED,
        ),
        Field(
            "expires_at",
            Moment(),
            "When it stops working, as in V(2030-01-31T12:00:00), in UTC unless it has an offset.",
            Role.FIXED,
            unset=Unset.REFUSED,
        ),
        Field("unrestricted", Boolean(), "Whether it may create credentials and trusts.", Role.FIXED, default=False),
        Field(
            "access_rules",
            ListOf(_ACCESS_RULE),
            "The only requests that it may make. An empty list allows all.",
            Role.FIXED,
            read=lambda credential: credential.get("access_rules"),
            unset=Unset.REFUSED,
        ),
        Field(
            "secret",
            _SECRET,
            "The secret, which is never returned. It is compared by logging in with it.",
            Role.FIXED,
            read=lambda credential: "",  # `complete` leaves the secret among the values only if it differs
            secret=True,
            described=False,
        ),
        Field(
            _FILE,
            Path(),
            "Where a generated secret is written, with mode 0600, before the cloud is asked. It is then not returned. "
            "A file that exists is never overwritten, and stands for O(secret).",
            Role.SETTING,
            unset=Unset.REFUSED,
        ),
    )

    def prepare(self, values: Values) -> Values:
        if values.get("roles") == []:
            raise InvalidInput("roles: Keystone takes an empty list for all the user's roles. Name one.")
        if "secret" in values and _FILE in values:
            raise InvalidInput(f"give secret or {_FILE}, not both.")
        if _FILE in values and values.get("state") != "absent":
            with concerning(_FILE):
                if stored := stored_secret(values[_FILE]):
                    values["secret"] = stored
        return values

    def order(self, values: Values) -> Order:
        return Order(follows=("role_assignment", "group_assignment", "identity_group"))

    # Reading.

    def collection_path(self, values: Mapping[str, Any]) -> str:
        return path("users", values.get("user") or values["user_id"]) + self.collection

    def listing(self, cloud: OpenStack, values: Mapping[str, Any] | None = None) -> Listing:
        return super().listing(cloud, {"user_id": cloud.user_id, **(values or {})})

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        # Keystone shows an admin any credential by its id, whichever user the URL names.
        user_id = identity.get("user", cloud.user_id)
        return self.named(cloud, self.listing(cloud, identity), identity["name"], user_id=user_id)

    def referrers(self, cloud: OpenStack, field: Field, target: Link) -> list[Resource]:
        with unless_refused():  # a domain's manager may delete users, and not see their credentials
            return cloud.where(self.listing(cloud, {"user": target.id}))
        return []

    def candidates(self, cloud: OpenStack) -> list[Resource]:
        """Keystone has no listing of all users' credentials."""
        users = rest_kind(cloud, "identity_user").candidates(cloud) if cloud.is_admin else [{"id": cloud.user_id}]
        found: list[Resource] = []
        for user in users:
            found += cloud.where(self.listing(cloud, {"user": user["id"]}))
            cloud.deadline.restart()
        return found

    # Planning.

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        values = dict(values)
        # A user's names are unique across projects, so the namesake may be a credential for another one.
        if project_id := values.get("project") or (not _is_anothers(cloud, values) and cloud.token_project):
            values["project_id"] = str(project_id)
        if resource:
            return self._compared(cloud, values, resource)
        if "project_id" not in values:
            raise InvalidInput("creating it requires: project.")
        if "secret" in values or not cloud.writable:  # it is generated only when it is about to be sent
            return values
        if _FILE not in values:
            return values | {"secret": generate_secret()} | _IS_GENERATED.set(True)
        with concerning(_FILE):
            return values | {"secret": store_secret(generate_secret(), values[_FILE])}

    def _compared(self, cloud: OpenStack, values: Values, resource: Resource) -> Values:
        subject = f"{self.name} {quoted(resource['name'])}"
        if "roles" in values:
            values["roles"] = with_implied(cloud, values["roles"], ROLES.load(resource["roles"]))
        if _FILE in values and "secret" not in values:
            cloud.warn(f"{subject} exists, but {values[_FILE]} does not. The cloud cannot give the secret back.")
        if has_passed(resource["expires_at"]):
            cloud.warn(f"{subject} has expired. To renew it, give a later `expires_at` and `allow_replace: true`.")
            return without(values, "secret")
        is_same = "secret" in values and is_secret_of(cloud, resource["id"], values["secret"])
        return without(values, "secret") if is_same else values

    def inherit(self, cloud: OpenStack, replacement: Proposal) -> Values:
        values = super().inherit(cloud, replacement)
        return {"project_id": replacement.resource["project_id"]} | values

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        values = proposal.values
        if proposal.deletes and proposal.resource["id"] == own_credential_id(cloud):
            yield Blocker("a task cannot delete the credential that it logs in with. Use other credentials.")
        elif proposal.deletes and proposal.replaced:
            yield from self._successor_blockers(cloud, values)
        if proposal.action is not Action.CREATE:
            return
        if _is_anothers(cloud, values) and _PASSWORD not in values:
            yield Blocker(f"Keystone lets only its own user create it. Give `{_PASSWORD}`, or log in as that user.")
        if has_passed(values.get("expires_at")):
            yield Blocker(f"expires_at: {values['expires_at']} has passed. Give a later time.")
        if "secret" not in values and _FILE in values and not can_create(values[_FILE]):
            yield Blocker(f"{_FILE}: the directory of {values[_FILE]} does not exist, or cannot be written to.")
        if proposal.owner and not values.keys() & {"secret", _FILE}:
            yield Blocker(f"a topology never returns a secret. Give `secret`, or `{_FILE}` to keep a generated one in.")

    @staticmethod
    def _successor_blockers(cloud: OpenStack, values: Values) -> Iterator[Blocker]:
        """The name is unique, so the old one goes first. It must stay if Keystone would then refuse the new one."""
        # A wrong password counts towards locking the account, so it is tried only just before the deletion.
        is_too_early = not cloud.writable and (_PASSWORD in values or _is_anothers(cloud, values))
        if is_too_early or is_pending(values["project_id"]) or is_pending(values.get("user")):
            return
        with _as_creator(cloud, values) as creator:
            token = _token(creator)
        if missing := ROLES.pair(values.get("roles", []), ROLES.load(token["roles"])).missing:
            names = joined([quoted(role.get("name") or role["id"]) for role in missing])
            yield Blocker(f"roles: its user lacks {names} in the project, so no replacement could be created.")

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect]:
        if proposal.deletes and proposal.replaced:
            yield SideEffect("Whatever logs in with the old one stops working.")

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        known = {"name": values["name"], "user_id": values.get("user", cloud.user_id)}
        return known | super().body(without(values, "user", "user_domain", "secret"))

    # Writing and reporting.

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        body = without(self.draft(cloud, values), "user_id", "project_id") | {"secret": values["secret"]}
        if "roles" in body:  # Keystone takes one or the other
            body["roles"] = [{"id": role["id"]} if "id" in role else {"name": role["name"]} for role in body["roles"]]
        try:
            with _as_creator(cloud, values) as creator:
                return self.unwrap(creator.post(KEYSTONE, self.listing(cloud, values).url_path, self.wrap(body)))
        except Conflict:
            # Another run was faster. Only a login can tell whether it was given the same secret.
            for rival in self.find(cloud.view(), values):
                wanted = self._compared(cloud, dict(values), rival)
                if not self.differing(wanted, self.read(cloud, rival, wanted)):
                    return rival
            raise

    @staticmethod
    def _secret_to_return(cloud: OpenStack, resource: Resource, values: Values) -> str | None:
        if not _IS_GENERATED.of(values):
            return None
        secret: str = values["secret"]
        # After a lost answer the credential was looked up, and it may be one that another run has made meanwhile.
        with suppress(ServiceError):  # a secret that is most likely right is better than none
            if resource.get("secret") != secret and not is_secret_of(cloud, resource["id"], secret):
                cloud.warn(f"Another run has just created {quoted(resource['name'])}, and has got its secret.")
                return None
        return secret

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        return super().present(cloud, resource | {"secret": self._secret_to_return(cloud, resource, values)}, values)

    def extra_results(self, cloud: OpenStack, resource: Resource | None, values: Values) -> dict[str, Any]:
        if not resource:
            return {}
        config = cloud.region.config
        auth = {
            "auth_url": config.get("auth", {}).get("auth_url"),
            "application_credential_id": resource["id"],
            "application_credential_secret": self._secret_to_return(cloud, resource, values),
        }
        reaching = {key: item for key, item in config.items() if key in _REACHING or key.endswith("_endpoint_override")}
        settings = reaching | {"auth_type": "v3applicationcredential", "auth": _given(auth)}
        return {"cloud": _given(settings)}


def _given(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {key: item for key, item in settings.items() if item not in (None, "")}
