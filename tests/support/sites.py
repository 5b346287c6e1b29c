"""A cloud as the pools' lifecycle tests see it, so that the same tests run on each."""

import re
from dataclasses import dataclass

from tests.support.modules import summary


@dataclass(frozen=True)
class Machine:
    """As the cloud itself tells it, and not as the modules do."""

    id: str
    name: str
    zone: str
    state: str  # running, stopped or failed


def _with_unnamed_spares(result):
    """A new spare's name is random, so check mode cannot foretell it."""
    return sorted((kind, re.sub(r"-[0-9a-f]{8}\b", "", name), *rest) for kind, name, *rest in summary(result))


class Site:
    prefix = ""  # of the modules' names
    template: dict
    changed_template: dict  # differs in `changed_field`, which takes a new machine
    changed_field: str
    user_data = "userdata"
    zones: dict  # the options that spread a pool over two zones
    one_zone: dict  # the same for the first of them
    zone_names: tuple

    def __init__(self, modules):
        self.modules = modules

    def machines(self):
        raise NotImplementedError

    def leftovers(self):
        """The names of all that the cloud holds beyond what it started with."""
        raise NotImplementedError

    def add_stranger(self, name):
        """A machine that no pool made."""
        raise NotImplementedError

    def fail(self, machine):
        raise NotImplementedError

    def failing_template(self):
        """One that passes every check, and whose machines then fail to start."""
        raise NotImplementedError

    def publish_image(self):
        """The name and id of a new image. It takes over the name from the one before, as a provider's refresh does."""
        raise NotImplementedError

    def image_ids(self):
        """Of the machines, in the order of their names."""
        raise NotImplementedError

    def attempt(self, module, /, **options):
        return self.modules.attempt(self.prefix + module, **options)

    def run(self, module, /, **options):
        return self.modules.run(self.prefix + module, **options)

    def check(self, module, /, **options):
        return self.modules.check(self.prefix + module, **options)

    def refuses(self, module, /, **options):
        return self.modules.refuses(self.prefix + module, **options)

    def is_blocked(self, module, /, **options):
        return self.modules.is_blocked(self.prefix + module, **options)

    def changes(self, module, /, **options):
        """Run a task that must do what check mode foretold, and then have nothing left to do."""
        before = self.machines()
        plan = self.check(module, **options)
        assert self.machines() == before
        result = self.run(module, **options)
        assert plan["changed"]
        assert result["changed"]
        assert _with_unnamed_spares(plan) == _with_unnamed_spares(result)
        again = self.run(module, **options)
        assert (again["changed"], again["changes"]) == (False, [])
        return result

    def pool(self, **options):
        return {"name": "workers", "cluster": "prod", "template": self.template, **self.zones, **options}

    def blueprint(self, template=None):
        pool = {"name": "nodes", "replicas": 1, "template": template or self.template, **self.one_zone}
        return [{f"{self.prefix}machine_pool": pool}]

    def states(self, start=""):
        return sorted(machine.state for machine in self.machines() if machine.name.startswith(start))

    def spread(self):
        zones = [machine.zone for machine in self.machines()]
        return [zones.count(name) for name in self.zone_names]


class OpenStackSite(Site):
    template = {"image": "cirros", "flavor": "m1.tiny", "nics": []}  # noqa: RUF012
    changed_template, changed_field = template | {"flavor": "m1.small"}, "flavor"
    zone_names = ("nova", "zone-b")
    zones, one_zone = {"availability_zones": list(zone_names)}, {"availability_zones": ["nova"]}

    def __init__(self, modules, project, admin, cleanup):
        super().__init__(modules)
        self.project, self.admin, self.cleanup = project, admin, cleanup

    def machines(self):
        states = {"ACTIVE": "running", "SHUTOFF": "stopped", "ERROR": "failed"}
        servers = sorted(self.project.sdk.compute.servers(), key=lambda server: server.name)
        return [Machine(one.id, one.name, one.availability_zone, states[one.status]) for one in servers]

    def leftovers(self):
        network, own = self.project.sdk.network, {"project_id": self.project.id}
        found = [*self.machines(), *network.networks(**own), *network.ports(**own), *network.ips(**own)]
        return sorted(one.name for one in found)

    def add_stranger(self, name):
        self.modules.run("server", name=name, **self.template)

    def fail(self, machine):
        self.admin.compute.reset_server_state(machine.id, "error")

    def publish_image(self):
        images = self.project.sdk.image
        for former in list(images.images(name="monthly", owner=self.project.id)):
            images.delete_image(former)
        image = images.create_image(
            "monthly", data=b"disk", disk_format="raw", container_format="bare", allow_duplicates=True
        )
        return image.name, images.wait_for_status(image, "active", wait=300).id

    def image_ids(self):
        return [one.image.id for one in sorted(self.project.sdk.compute.servers(), key=lambda server: server.name)]

    def failing_template(self):
        flavor = self.admin.compute.create_flavor(name=self.project.name, ram=10**8, vcpus=1, disk=1, is_public=False)
        self.cleanup.callback(self.admin.compute.delete_flavor, flavor)
        self.admin.compute.flavor_add_tenant_access(flavor, self.project.id)
        return self.template | {"flavor": flavor.name}
