import base64
import os
import ssl

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.errors import InvalidInput
from ansible_collections.plumbline.cloud.plugins.module_utils._nutanix import credentials_file
from ansible_collections.plumbline.cloud.plugins.module_utils._nutanix.config import load_config

LOGIN = {"nutanix_username": "admin", "nutanix_password": "007"}
OPTIONS = {"nutanix_host": "prism.example", **LOGIN}
OPENSHIFT = "credentials:\n- type: basic_auth\n  data:\n    prismCentral: {username: admin, password: 007}\n"
SECRET = '[{"type": "basic_auth", "data": {"prismCentral": {"username": "admin", "password": "007"}}}]'


@pytest.fixture(autouse=True)
def _no_variables(monkeypatch):
    for name in [name for name in os.environ if name.startswith("NUTANIX_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "credentials").write_bytes(text.encode(encoding))
        return str(tmp_path / "credentials")

    return save


def login_of(config):
    return base64.b64decode(config.login["Authorization"].split()[1]).decode()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "username: admin\npassword: 007\n",
        "---\r\n# ours\r\n\r\nUserName: admin \r\nNUTANIX_PASSWORD: '007'\r\napi_key:\r\nca_cert: null\r\n",
        '{\n\t"username": "admin",\n\t"password": "007"\n}',
        OPENSHIFT,
        SECRET,
    ],
)
def test_a_file_is_read_as_people_save_it(saved, text, encoding):
    assert credentials_file.read(saved(text, encoding)) == LOGIN


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "is empty"),
        ("NUTANIX_PASSWORD=hunter2\n", "is not a mapping"),
        ("username: a\npassword: 'hunter2\n", "starts at line 2"),
        ("username: a\npassword: !hunter2 x\n", "line 2 that starts with ! or &"),
        ("password: hunter2\npassword: hunter3\n", "gives a key twice, at lines 1 and 2"),
        ('{"password": "hunter2", "password": "hunter3"}', "gives a key twice"),
        ("password: [hunter2]\n", "password: must be a single value"),
        ("pasword: hunter2\n", "Did you mean 'password'?"),
        ("{password:hunter2}", "key number 1 is unknown"),
        ("password: hunter2\nPassword: hunter3\n", "gives `password` twice"),
        ("credentials: [hunter2]\n", "one `basic_auth` entry"),
        ("host:\npassword: hunter2\n", "host: is empty"),
        ("port: many\n", "port: must be a whole number"),
        ("[" * 5000, "nested too deeply"),
        ("#" * 70_000, "larger than the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_file_is_explained_without_its_password(saved, text, words):
    with pytest.raises(InvalidInput) as raised:
        credentials_file.read(saved(text))
    assert words in str(raised.value)
    assert "hunter" not in str(raised.value)


def test_a_ca_is_looked_for_beside_the_file(saved, tmp_path):
    assert credentials_file.read(saved("ca_cert: ca.pem")) == {"ca_cert": str(tmp_path / "ca.pem")}


@pytest.mark.parametrize(
    ("options", "url"),
    [
        ({}, "https://prism.example:9440"),
        ({"nutanix_port": 443}, "https://prism.example:443"),
        ({"nutanix_host": " HTTPS://Prism.example:8443/console/ "}, "https://prism.example:8443"),
        ({"nutanix_host": "prism.example:8443"}, "https://prism.example:8443"),
        ({"nutanix_host": "2001:db8::1"}, "https://[2001:db8::1]:9440"),
    ],
)
def test_the_address(options, url):
    assert load_config(OPTIONS | options).url == url


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"nutanix_host": ""}, "NUTANIX_HOST"),
        ({"nutanix_host": "http://prism.example"}, "https URL"),
        ({"nutanix_host": "admin:hunter2@prism.example"}, "without a login"),
        ({"nutanix_username": ""}, "NUTANIX_USERNAME"),
        ({"nutanix_password": ""}, "NUTANIX_PASSWORD"),
        ({"nutanix_api_key": "hunter2"}, "Keep one"),
        ({"nutanix_password": "", "nutanix_api_key": "hunter2\nHost: other"}, "line breaks"),
        ({"ca_cert": __file__}, "holds no PEM certificate"),
        ({"credentials_file": "nowhere"}, "cannot read nowhere"),
    ],
)
def test_faulty_settings(options, words):
    with pytest.raises(InvalidInput, match=words) as raised:
        load_config(OPTIONS | options)
    assert "hunter" not in str(raised.value)


def test_what_the_task_says_wins_over_variables(saved, monkeypatch):
    file = saved("host: file.example:443\nusername: filed\npassword: filed\n")
    for name, value in {"HOST": "variable.example", "PORT": "1", "API_KEY": "key\n", "CREDENTIALS_FILE": file}.items():
        monkeypatch.setenv(f"NUTANIX_{name}", value)
    config = load_config({})
    assert (config.url, config.login) == ("https://variable.example:1", {"X-ntnx-api-key": "key"})
    config = load_config({"credentials_file": file, "nutanix_username": "given"})
    assert (config.url, login_of(config)) == ("https://file.example:443", "given:filed")


def test_certificates_are_verified_unless_that_is_turned_off(monkeypatch):
    assert load_config(OPTIONS).tls.verify_mode == ssl.CERT_REQUIRED
    monkeypatch.setenv("NUTANIX_VALIDATE_CERTS", "False")
    assert load_config(OPTIONS).tls.verify_mode == ssl.CERT_NONE
    assert load_config(OPTIONS | {"validate_certs": True}).tls.check_hostname
