---
# make build && ansible-builder build --file examples/awx/execution-environment.yml --tag plumbline-ee
version: 3
images:
  base_image:
    name: quay.io/centos/centos:stream9
dependencies:
  # The image's own Python is 3.9, and the modules need 3.10.
  python_interpreter:
    package_system: python3.12
    python_path: /usr/bin/python3.12
  ansible_core:
    package_pip: ansible-core>=2.16
  ansible_runner:
    package_pip: ansible-runner
  # ansible-builder adds openstacksdk, as the collection's meta/execution-environment.yml asks.
  galaxy:
    collections:
      - {name: collections/plumbline-cloud-0.2.0.tar.gz, type: file}
additional_build_files:
  - {src: ../../dist/plumbline-cloud-0.2.0.tar.gz, dest: collections}
