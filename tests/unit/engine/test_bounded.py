import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.polling import Deadline
from ansible_collections.plumbline.cloud.plugins.module_utils._http.timeouts import bounded


def test_an_error_keeps_its_cause_when_the_caller_is_handling_another():
    def call():
        try:
            raise ConnectionRefusedError
        except OSError:
            raise ValueError("wrapped")  # noqa: B904 (as keystoneauth1 does)

    try:
        raise KeyError
    except KeyError:
        with pytest.raises(ValueError, match="wrapped") as caught:
            bounded(call, Deadline(60))
        assert isinstance(caught.value.__cause__, ConnectionRefusedError)
