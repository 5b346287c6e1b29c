"""Quotas on a cloud with provider networks only."""


def test_a_limit_on_what_the_cloud_lacks_names_the_extension(operator_modules, shared_project):
    assert not operator_modules.run("quota", name=shared_project.id, floating_ips=0, routers=0)["changed"]
    assert ["extension router" in warning for warning in operator_modules.warnings] == [True, True]
