---
breaking_changes:
  - A task without a region is refused if the catalog lists its service in several, as it could mix services of different
    regions. Set ``region_name`` in the task or in ``clouds.yaml``.
  - Neutron's resources are refused with a system-scoped or domain-scoped token, to which they looked absent. Log in to a
    project, and name another with ``project``.
  - openstack inventory - a filter that Nova would ignore is an error, as it selected every server. Remove it, or put a
    condition under ``groups``.
minor_changes:
  - "``has_load_balancer: false`` in ``clouds.yaml``, and the like for other services, keeps all requests from that service."
  - openstack inventory - ``hostname_template`` builds host names, and the warning about a name in use says what has it.
  - openstack inventory - an entry that names no region stands for every region with Nova in the catalog.
bugfixes:
  - Catalogs that list Keystone at ``/v2.0`` or Nova at ``/v2/PROJECT`` work.
  - A run logs in once with federated credentials too, does not repeat refused ones, and names the identity provider that
    refused them.
  - One user's system-scoped and unscoped logins no longer share a token.
  - A vendor profile is fetched once a run and with retries, and a failure names its cause.
  - A refusal to change a quota is no longer reported as a used-up quota.
  - A network for which Neutron has no segment left fails at once.
  - A wait that ends during a slow answer reports what it waited for.
  - openstack inventory - entries without a project, as Kolla and DevStack write them, and regions without Nova are passed over.
