---
- name: Make a flavor, an image and a network
  plumbline.cloud.topology:
    cloud: "{{ test_cloud }}"
    name: test
    resources:
      - compute_flavor: {name: tiny, ram: 64, vcpus: 1, disk: 1}
      - image: {name: tiny, filename: /etc/os-release, disk_format: raw, visibility: public}
      - network: {name: tiny}
