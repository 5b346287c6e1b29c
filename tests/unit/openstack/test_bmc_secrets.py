"""Secrets in a node's documents."""

import json

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.baremetal import credentials
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.baremetal.values import masked, secrets_in

SECRET = [
    {"ipmi_password": "hush"},
    {"ipmi_hex_kg_key": "hush"},
    {"snmp_community": "hush"},
    {"redfish_address": "https://root:hush@bmc.example.org"},
    {"deploy_kernel": "https://swift.example.org/kernel?temp_url_sig=hush"},
    {"kernel_append_params": "quiet rootpassword=hush"},
    {"settings": [{"name": "a", "token": "hush"}]},
]


@pytest.mark.parametrize("info", SECRET, ids=lambda info: next(iter(info)))
def test_a_secret_is_hidden_and_still_sent(info):
    values = credentials.split({"driver_info": info})
    assert "hush" not in json.dumps(values["driver_info"])
    assert any("hush" in secret for secret in secrets_in(info))
    assert info.items() < credentials.for_creation(values).items()


def test_the_rest_stays_readable():
    info = {"redfish_address": "https://bmc.example.org:443/a@b", "ipmi_username": "root", "ipmi_port": 623}
    assert masked(info) == info


def test_the_digest_is_a_stored_format():
    passwords = credentials.FIELDS[1].type
    stored = {"ipmi_password": "******", "plumbline_digest": "0123456789abcdefbaa8785204d5"}
    assert passwords.matches({"ipmi_password": "hush"}, stored)
    assert not passwords.matches({"ipmi_password": "other"}, stored)
