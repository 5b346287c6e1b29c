"""What the suites know of a service's API without asking the collection. apis/ has a file for each lab service."""

from collections.abc import Callable
from dataclasses import dataclass, field

LIFE = "life"  # in place of a field: creating or deleting the resource
HOLDING = " ".join(
    f"floating_ip.{word}" for word in ("+", "port_id", "fixed_ip_address", "port_details", "router_id", "tags")
)


@dataclass(frozen=True)
class Api:
    service_type: str
    read: Callable  # given a Reader, yields the kind and the row of each resource of the test's
    prefix: str = ""  # the version at the start of each path
    microversion: tuple[str, str] | None = None  # the service's name in the header, and the version
    needs_admin: bool = False
    # A field is stored in the attribute of its name or its API name. This adds, by kind and field, where else the API
    # keeps it, and the words of the requests that write it. "port.device_id" is an attribute of a related resource, and
    # "port.*" the whole of one. "volume.+" is a related resource that may appear, but that may vanish only as a loss
    # which the plan names.
    reach: dict = field(default_factory=dict)
    # Attributes that the cloud keeps up by itself: times, counters, and copies of what another resource says.
    derived: dict = field(default_factory=dict)
    # Mappings whose keys the API spreads among the resource's own attributes, each after this prefix.
    spread: dict = field(default_factory=dict)
    stored_as: dict = field(default_factory=dict)  # kinds that the API keeps as a resource of another kind
    # Attributes that an update has to send again, or the API would reset them. They must keep their values.
    resent: dict = field(default_factory=dict)
