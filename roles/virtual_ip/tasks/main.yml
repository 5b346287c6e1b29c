---
- name: Deploy the virtual IPs
  any_errors_fatal: true
  block:
    - name: Check the input
      ansible.builtin.import_tasks: validate.yml

    - name: Install HAProxy and {{ virtual_ip_manager }}
      plumbline.cloud.debian_packages:
        names: "{{ ['haproxy'] + virtual_ip_managers[virtual_ip_manager].packages }}"

    - name: Run HAProxy and the witness
      ansible.builtin.import_tasks: haproxy.yml

    - name: Retire the other manager
      ansible.builtin.import_tasks: retire.yml

    - name: Run {{ virtual_ip_manager }}
      ansible.builtin.include_tasks: "{{ virtual_ip_manager }}.yml"

    - name: Wait for the services' addresses to be held
      ansible.builtin.wait_for:
        host: "{{ virtual_ip_balanced[0].addresses[0] }}"
        port: "{{ virtual_ip_balanced[0].port }}"
        connect_timeout: 1
        timeout: 180
        msg: No member holds the virtual IP, or the network does not let it through.
      when: virtual_ip_services | length > 0 and not ansible_check_mode
