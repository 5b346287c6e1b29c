"""Each row of the scenario suite again, with every write first refused and then left without an answer."""

from collections import Counter

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.provider import OPENSTACK

from tests.support.cloud_state import Reader
from tests.support.faults import after_forwarding, answer, drop, novel
from tests.support.scenario import filled, scenarios_by_service, undone

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("short_pauses")]

ROWS = [
    pytest.param(row, id=row.kind, marks=() if OPENSTACK.kinds[row.kind].holds_data else pytest.mark.exhaustive)
    for rows in scenarios_by_service().values()
    for row in rows
]


@pytest.mark.parametrize("row", ROWS)
def test_a_fault_at_every_write_leaves_one_resource_and_then_none(row, request, proxy, admin_sdk):
    for service in row.services:  # before the project logs in, so that its catalog lists them
        request.getfixturevalue(service)
    project = request.getfixturevalue("project")
    calm = request.getfixturevalue("admin_modules" if row.admin else "modules")
    flaky, reader = calm.through(proxy), Reader(project, admin_sdk if row.admin else None)
    calm.run_all(*filled(row.given, project))
    flaky.check(row.kind, **filled(row.key | row.options, project))
    services = {one.service for one in proxy.requests if not one.is_login}

    def census():
        return Counter(key.kind for key in reader.read(services))[row.kind]

    refused = proxy.add(answer(503), write=True)
    lost = proxy.add(after_forwarding(drop()), write=True)

    def converge(options):
        refused.when, lost.when = novel(), novel()
        before = refused.fired, lost.fired
        task = filled(row.key | options, project)
        assert flaky.run(row.kind, **task)["changed"]
        assert refused.fired > before[0]
        assert lost.fired > before[1]
        assert calm.check(row.kind, **task)["changes"] == []  # a twin would make its name ambiguous

    without = census()
    converge(row.options)
    if row.update:
        converge(row.options | row.update)
    if row.replace:
        converge(row.options | row.update | row.replace | {"allow_replace": True})
    converge({"state": "absent"})
    assert census() == without
    if row.admin:  # what belongs to no project would outlive this one
        calm.run_all(*undone(filled(row.given, project)))
