---
- name: Ensure the network
  plumbline.cloud.network:
    name: "{{ tenant_name }}"
    project: "{{ tenant_project_result.id }}"
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  register: tenant_network_result

- name: Ensure the subnet
  plumbline.cloud.subnet:
    name: "{{ tenant_name }}"
    project: "{{ tenant_project_result.id }}"
    network: "{{ tenant_network_result.id }}"
    cidr: "{{ tenant_cidr }}"
    dns_nameservers: "{{ tenant_dns_nameservers | default(omit) }}"
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  register: tenant_subnet_result

- name: Ensure the router
  plumbline.cloud.router:
    name: "{{ tenant_name }}"
    project: "{{ tenant_project_result.id }}"
    network: "{{ tenant_external_network }}"
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
  register: tenant_router_result

# The tenant may connect further subnets, which the router's exact `interfaces` would take off again.
- name: Connect the subnet to the router
  plumbline.cloud.router_interface:
    router: "{{ tenant_router_result.id }}"
    subnet: "{{ tenant_subnet_result.id }}"
    project: "{{ tenant_project_result.id }}"
    cloud: "{{ tenant_cloud | default(omit) }}"
    timeout: "{{ tenant_timeout }}"
