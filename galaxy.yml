---
namespace: plumbline
name: cloud
version: 0.2.0
readme: README.md
description: Make an OpenStack cloud match what a playbook declares, and report exactly what differs.
authors:
  - The plumbline.cloud maintainers
license:
  - GPL-3.0-or-later
tags:
  - cloud
  - openstack
  - nutanix
  - infrastructure
repository: https://plumbline.example/cloud.git
build_ignore:
  - .ansible
  - .ansible-lint
  - .ci
  - .github
  - .gitignore
  - .hypothesis
  - .mypy_cache
  - .pytest_cache
  - .ruff_cache
  - .venv
  - CONTRIBUTING.md
  - Makefile
  - changelogs/.plugin-cache.yaml
  - changelogs/fragments
  - dist
  - extensions
  - pyproject.toml
  - requirements
  - tests
  - tools
