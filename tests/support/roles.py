"""The programs that roles run on their hosts, as modules."""

import importlib


def role_program(role, name):
    return importlib.import_module(f"ansible_collections.plumbline.cloud.roles.{role}.files.{name}")
