---
argument_specs:
  main:
    short_description: Onboard or offboard an OpenStack project
    description:
      - Builds a domain, a project, groups, role assignments, quotas, a routed network and application credentials.
      - It needs an admin who logs in to another project with a password.
      - Onboarding registers C(tenant_domain_result), C(tenant_project_result), C(tenant_network_result),
        C(tenant_subnet_result), C(tenant_router_result) and C(tenant_credentials_result).
    author: The plumbline.cloud maintainers
    options:
      tenant_name:
        description: The name of the project, and of its network, subnet and router.
        type: str
        required: true
      tenant_state:
        description: With V(absent), the tenant is deleted, unless its project holds anything but the role's network.
        type: str
        choices: [present, absent]
        default: present
      tenant_cloud:
        description: A cloud's name in C(clouds.yaml), or its settings. Without it the environment decides.
        type: raw
      tenant_domain:
        description: The domain of the project, the groups and the automation user. It is created, and never deleted.
        type: str
        default: Default
      tenant_description:
        description: The project's description.
        type: str
      tenant_groups:
        description: The tenant's own groups. Offboarding deletes those that have no role elsewhere.
        type: list
        elements: dict
        default:
          - name: "{{ tenant_name }}-members"
        options:
          name:
            description: The group's name.
            type: str
            required: true
          description:
            description: The group's description.
            type: str
          members:
            description: The exact users in it, by their name in O(tenant_domain) or by id. Without it, they are left as they are.
            type: list
            elements: str
          state:
            description: V(absent) deletes the group.
            type: str
            choices: [present, absent]
      tenant_role_assignments:
        description: Who has which role on the project. One that is taken off the list stays, with a warning.
        type: list
        elements: dict
        default:
          - group: "{{ tenant_name }}-members"
            role: member
        options:
          group:
            description: The group that has the role.
            type: str
          user:
            description: The user who has the role.
            type: str
          domain:
            description: The domain of that group or user, if not O(tenant_domain).
            type: str
          role:
            description: The role.
            type: str
            required: true
          state:
            description: V(absent) takes the role away.
            type: str
            choices: [present, absent]
      tenant_quotas:
        description: Limits, as the options of M(plumbline.cloud.quota).
        type: dict
        default: {}
      tenant_network:
        description: Whether the tenant has a network, a subnet and a router that the role manages.
        type: bool
        default: true
      tenant_external_network:
        description: The network of the router's gateway.
        type: str
        default: public
      tenant_cidr:
        description: The subnet's IPv4 range, which cannot change later.
        type: str
        default: 10.0.0.0/24
      tenant_dns_nameservers:
        description: The subnet's DNS servers.
        type: list
        elements: str
      tenant_automation_user:
        description:
          - The user whom the application credentials belong to.
          - Offboarding deletes it if O(tenant_credentials) lists any, unless it has a role, a group or a credential elsewhere.
        type: str
        default: "{{ tenant_name }}-automation"
      tenant_automation_password:
        description: That user's password, which O(tenant_credentials) requires. Only the role needs to know it.
        type: str
        no_log: true
      tenant_automation_roles:
        description: That user's roles on the project.
        type: list
        elements: str
        default: [member]
      tenant_credentials:
        description: Application credentials for the project. With none, there is no automation user.
        type: list
        elements: dict
        default: []
        options:
          name:
            description: The credential's name.
            type: str
            required: true
          secret:
            description: Its secret.
            type: str
            no_log: true
          secret_file:
            description: A file that holds its secret, or to which a generated one is written.
            type: path
          description:
            description: Its description.
            type: str
          roles:
            description: As for M(plumbline.cloud.application_credential).
            type: list
            elements: dict
          access_rules:
            description: As for M(plumbline.cloud.application_credential).
            type: list
            elements: dict
          expires_at:
            description: When it stops working.
            type: raw
          state:
            description: V(absent) deletes it.
            type: str
            choices: [present, absent]
      tenant_allow_replace:
        description: Delete and recreate a credential that differs.
        type: bool
        default: false
      tenant_skip_regions:
        description: Other regions of the catalog in which offboarding does not look. What the project holds there is orphaned.
        type: list
        elements: str
        default: []
      tenant_timeout:
        description: Seconds allowed for changing each resource.
        type: int
        default: 600
