---
argument_specs:
  check:
    short_description: Refuse a backup that is damaged or does not belong on the hosts
    description: Run it on the controllers and hypervisors. It changes no host. The shared settings are those of C(plumbline.cloud.nova_ha).
    options:
      nova_restore_from:
        description: The backup's directory, on the machine that runs Ansible.
        type: path
        required: true
      nova_restore_despite:
        description:
          - V(another_cloud) restores onto hosts with another internal authority, which they keep.
          - V(another_credential_key) gives up Keystone's stored TOTP and EC2 credentials.
          - V(absent_hypervisors) goes on without hypervisors that are left out or no longer exist.
          - V(no_copy) overwrites the present databases without keeping them, as when they cannot be read.
        type: list
        elements: str
        choices: [another_cloud, another_credential_key, absent_hypervisors, no_copy]
        default: []
  send:
    short_description: Send the backup to the controllers, and make sure that they have a database cluster
    description: The cloud still serves meanwhile.
    options: {}
  load:
    short_description: Stop the services, keep the present data, and put the backup's in its place
    description: Run it on the controllers and hypervisors. The deployment then starts the services.
    options: {}
