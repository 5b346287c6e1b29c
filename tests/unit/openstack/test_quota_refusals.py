import json

import pytest
import requests
from ansible_collections.plumbline.cloud.plugins.module_utils._http.failures import Attempt
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.api.failures import refusal


@pytest.mark.parametrize(
    ("words", "is_used_up"),
    [
        ("Quota exceeded for instances: Requested 1, but already used 0 of 0 instances", True),
        ("Maximum number of ports exceeded", True),
        ("Project abc is over a limit for [Resource servers is over limit of 1]", True),
        ("Requested volume or snapshot exceeds allowed gigabytes quota.", True),
        ("Quota has been met for resources: LoadBalancer", True),
        ("This generally means that rate limiting or a quota threshold was breached.", True),
        ("Upload exceeds quota.", True),
        ("Policy doesn't allow os_compute_api:os-quota-sets:update to be performed.", False),
        ("rule:update_quota is disallowed by policy", False),
    ],
)
def test_only_a_used_up_quota_is_called_so(words, is_used_up):
    response = requests.Response()
    response.status_code, response._content = 403, json.dumps({"forbidden": {"message": words}}).encode()
    assert ("used up" in str(refusal(response, Attempt("Nova")))) == is_used_up
