"""What is measured, and the targets. Cases share the estates that they deploy."""

import filecmp
from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack
from functools import cached_property, partial
from pathlib import Path

from tests.lab.lifecycle import require
from tests.lab.steps import say, wait_for

from . import sizes
from .contenders import (
    CONTENDERS,
    FLOOR,
    OURS,
    PEER,
    TERRAFORM,
    bare_calls,
    inventory,
    playbook,
    terraform_apply,
    terraform_plan,
)
from .estate import BALANCED_PORTS, Entry, estate
from .report import Result, Target
from .shapes import SHAPES
from .workspace import BenchmarkError, Run, Workspace, new_workspace

NETWORKS = 50
LARGE = 10
INVENTORY_SERVERS = 200
IMAGE_BYTES = OBJECT_BYTES = 2 << 30
MACHINES = 50

_MACHINE = {"image": "cirros", "flavor": "m1.tiny", "network": "machines", "auto_ip": False}


def _median(measure: Callable[[], Run]) -> Run:
    return sorted((measure() for attempt in range(3)), key=lambda run: run.seconds)[1]


def _topology(copies: int) -> list[Entry]:
    return [("topology", {"name": "estate", "resources": [{module: options} for module, options in estate(copies)]})]


def _create(space: Workspace, contender: str, copies: int = 1) -> Run:
    if contender == FLOOR:
        return bare_calls(space, "create", estate(copies))
    if contender == TERRAFORM:
        return terraform_apply(space, estate(copies))
    return playbook(space, contender, _topology(copies) if contender == OURS else estate(copies), changes=True)


class Benchmark:
    def __init__(self, contenders: Collection[str], cleanup: ExitStack, earlier: Path | None = None) -> None:
        self.earlier = earlier
        self._contenders = contenders
        self._cleanup = cleanup
        self._estates: dict[tuple[str, int], tuple[Workspace, Run]] = {}
        self._audits: dict[tuple[str, int], Run] = {}

    def tasks(self) -> Result:
        """50 unchanged network tasks"""
        names = [f"net{index}" for index in range(NETWORKS)]
        tasks = [("network", {"name": name}) for name in names]
        with new_workspace() as space:
            for name in names:
                space.project.sdk.network.create_network(name=name)
            run = partial(playbook, space, tasks=tasks, changes=False)
            result = self._compare({OURS: lambda: _median(lambda: run(OURS)), PEER: lambda: run(PEER)})
        result.faster_than(PEER, 13)
        result.at_most("logins", 1)
        return result

    def create(self) -> Result:
        """the estate from an empty project"""

        def ours() -> Run:
            runs = []
            for _attempt in range(2):
                with new_workspace() as space:
                    runs.append(_create(space, OURS))
            return _median([*runs, self._estate(OURS)[1]].pop)

        def once(contender: str) -> Run:
            return self._estate(contender)[1]

        result = self._compare({OURS: ours, **{one: partial(once, one) for one in (PEER, TERRAFORM, FLOOR)}})
        result.faster_than(PEER, 8)
        result.faster_than(TERRAFORM, 2)
        return result

    def estate_tasks(self) -> Result:
        """the unchanged estate, one task a resource"""

        def ours() -> Run:
            return playbook(self._estate(OURS)[0], OURS, estate(), changes=False)

        result = self._compare({OURS: partial(_median, ours), PEER: partial(self._audit, PEER)})
        result.faster_than(PEER, 10)
        return result

    def audit(self) -> Result:
        """the unchanged estate, as one topology in check mode"""
        result = self._compare({contender: partial(self._audit, contender) for contender in CONTENDERS})
        result.faster_than(PEER, 38)
        result.faster_than(TERRAFORM, 2)
        result.at_most("requests", 30)
        return result

    def scale(self) -> Result:
        """the audit at ten times the size"""
        if OURS not in self._contenders:
            return Result({})
        small = self._audit(OURS)
        result = self._compare({OURS: partial(self._audit, OURS, LARGE)})
        result.targets.append(Target("time against audit", result.runs[OURS].seconds / small.seconds, LARGE, unit="x"))
        # Each further pool has its members listed; no listing of this size needs a second page.
        result.at_most("requests", small.requests + (LARGE - 1) * len(BALANCED_PORTS))
        result.at_most("peak_mib", 300)
        return result

    def inventory(self) -> Result:
        """an inventory of 200 servers"""
        if not {OURS, PEER} & set(self._contenders):
            return Result({})
        large = self._estates.get((OURS, LARGE))
        space = large[0] if large else self._cleanup.enter_context(new_workspace())
        _fill_with_servers(space)
        run = partial(inventory, space, hosts=INVENTORY_SERVERS)
        result = self._compare({OURS: lambda: _median(lambda: run(OURS)), PEER: lambda: run(PEER)})
        result.faster_than(PEER, 1)
        return result

    def pool(self) -> Result:
        """a machine pool from 0 to 50, beside a loop of servers"""
        result = self._compare(
            {OURS: lambda: self._pool_runs[0], **{one: partial(_single_servers, one) for one in (PEER, FLOOR)}}
        )
        if result.is_near_floor():  # Then the cloud is the limit, whatever the ratio.
            result.near_floor()
        else:
            result.faster_than(PEER, 4)
        return result

    def pool_again(self) -> Result:
        """the unchanged pool of 50"""
        result = self._compare({OURS: lambda: self._pool_runs[1]})
        result.at_most("requests", 10)
        return result

    @cached_property
    def _pool_runs(self) -> tuple[Run, Run]:
        pool = {"name": "workers", "cluster": "bench", "replicas": MACHINES, "template": _MACHINE}
        with new_workspace() as space:
            _add_network(space)
            run = partial(playbook, space, OURS, [("machine_pool", pool)])
            return run(changes=True), _median(lambda: run(changes=False))

    def image(self) -> Result:
        """the upload of a 2 GiB image"""
        result = self._compare({OURS: _upload_image})
        result.at_most("peak_mib", 200)
        return result

    def object_upload(self) -> Result:
        """the upload of a 2 GiB object"""
        result = self._compare({OURS: lambda: self._object_transfers[0]})
        result.at_most("peak_mib", 200)
        return result

    def object_download(self) -> Result:
        """the download of that object"""
        result = self._compare({OURS: lambda: self._object_transfers[1]})
        result.at_most("peak_mib", 200)
        return result

    @cached_property
    def _object_transfers(self) -> tuple[Run, Run]:
        require("swift")
        with new_workspace() as space:
            original, copy = space.folder / "large.raw", space.folder / "copy.raw"
            with original.open("wb") as sparse:
                sparse.truncate(OBJECT_BYTES)
            space.project.sdk.object_store.create_container("large")
            key = {"container": "large", "name": "large.raw"}
            upload = playbook(space, OURS, [("object", key | {"filename": str(original)})], changes=True)
            download = playbook(space, OURS, [("object", key | {"dest": str(copy)})], changes=True)
            if not filecmp.cmp(original, copy, shallow=False):
                raise BenchmarkError("the downloaded file differs from the uploaded one")
        return upload, download

    def _compare(self, measurements: Mapping[str, Callable[[], Run]]) -> Result:
        runs = {}
        for contender, measure in measurements.items():
            if contender in self._contenders:
                runs[contender] = run = measure()
                say(f"  {contender}: {run.seconds:.1f} s, {run.requests} requests")
        return Result(runs)

    def _estate(self, contender: str, copies: int = 1) -> tuple[Workspace, Run]:
        """The contender's own deployment of the estate, and the run that made it."""
        if (contender, copies) not in self._estates:
            say(f"  deploying {len(estate(copies))} resources with {contender}")
            space = self._cleanup.enter_context(new_workspace())
            self._estates[contender, copies] = space, _create(space, contender, copies)
        return self._estates[contender, copies]

    def _audit(self, contender: str, copies: int = 1) -> Run:
        if (contender, copies) not in self._audits:
            space = self._estate(contender, copies)[0]
            if contender == OURS:
                run = _median(lambda: playbook(space, OURS, _topology(copies), "--check", changes=False))
            elif contender == FLOOR:
                run = _median(lambda: bare_calls(space, "audit"))
            elif contender == TERRAFORM:
                run = _median(lambda: terraform_plan(space))
            else:  # Its check mode skips several kinds, so only a real run compares them all.
                run = playbook(space, PEER, estate(copies), changes=False)
            self._audits[contender, copies] = run
        return self._audits[contender, copies]


def _add_network(space: Workspace) -> str:
    network = space.project.sdk.network.create_network(name=_MACHINE["network"])
    space.project.sdk.network.create_subnet(network_id=network.id, ip_version=4, cidr="10.200.0.0/23")
    return str(network.id)


def _single_servers(contender: str) -> Run:
    with new_workspace() as space:
        _add_network(space)
        tasks = [("server", {"name": f"workers-{index}", **_MACHINE}) for index in range(MACHINES)]
        return bare_calls(space, "create", tasks) if contender == FLOOR else playbook(space, PEER, tasks, changes=True)


def _fill_with_servers(space: Workspace) -> None:
    sdk = space.project.sdk
    missing = INVENTORY_SERVERS - len(list(sdk.compute.servers(details=False)))
    say(f"  booting {missing} servers")
    network_id = _add_network(space)
    image = sdk.image.find_image("cirros", ignore_missing=False)
    flavor = sdk.compute.find_flavor("m1.tiny", ignore_missing=False)

    def nothing_is_building() -> bool:
        return not list(sdk.compute.servers(details=False, status="BUILD"))

    # Larger batches outlast the timeouts of the services' calls to each other.
    for first in range(0, missing, 25):
        count = min(25, missing - first)
        sdk.compute.create_server(
            name=f"filler{first}",
            image_id=image.id,
            flavor_id=flavor.id,
            networks=[{"uuid": network_id}],
            min_count=count,
            max_count=count,
        )
        wait_for("the servers to boot", nothing_is_building)
    active = len(list(sdk.compute.servers(details=False, status="ACTIVE")))
    if active != INVENTORY_SERVERS:
        raise BenchmarkError(f"only {active} of {INVENTORY_SERVERS} servers became ACTIVE")


def _upload_image() -> Run:
    with new_workspace() as space:
        path = space.folder / "large.raw"
        with path.open("wb") as sparse:
            sparse.truncate(IMAGE_BYTES)
        options = {"name": "large", "filename": str(path), "disk_format": "raw", "container_format": "bare"}
        run = playbook(space, OURS, [("image", options)], changes=True)
        stored = [(image.status, image.size) for image in space.project.sdk.image.images(owner=space.project.id)]
    if stored != [("active", IMAGE_BYTES)]:
        raise BenchmarkError(f"expected one active image of {IMAGE_BYTES} bytes, found {stored}")
    return run


def _growth(shape: str) -> Callable[[Benchmark], Result]:
    def case(benchmark: Benchmark) -> Result:
        return sizes.growth(shape, benchmark.earlier)

    case.__doc__ = f"{sizes.SMALL:,} and {sizes.LARGE:,} entries: {SHAPES[shape].__doc__}"
    return case


def _limits(benchmark: Benchmark) -> Result:
    """input past each limit of a topology"""
    return sizes.limits()


ON_THE_STAND_IN = {f"many-{shape}": _growth(shape) for shape in SHAPES} | {"limits": _limits}
# In running order: inventory adds servers to the estate that scale audits.
CASES: dict[str, Callable[[Benchmark], Result]] = {
    "tasks": Benchmark.tasks,
    "create": Benchmark.create,
    "estate-tasks": Benchmark.estate_tasks,
    "audit": Benchmark.audit,
    "image": Benchmark.image,
    "object-upload": Benchmark.object_upload,
    "object-download": Benchmark.object_download,
    "pool": Benchmark.pool,
    "pool-again": Benchmark.pool_again,
    "scale": Benchmark.scale,
    "inventory": Benchmark.inventory,
    **ON_THE_STAND_IN,
}
