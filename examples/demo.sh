#!/usr/bin/env bash
# What `make demo` runs: deploy shop.yml on the lab, change it behind its back, and find the drift.
set -euo pipefail
cd "$(dirname "$0")/.."

# Only the lab, whatever cloud the caller's shell points at.
unset "${!OS_@}"
OS_CLIENT_CONFIG_FILE=$(python -c 'from tests.lab.layout import CLOUDS_YAML; print(CLOUDS_YAML)')
export OS_CLIENT_CONFIG_FILE OS_CLOUD=lab no_proxy=127.0.0.1
export ANSIBLE_LOCALHOST_WARNING=false ANSIBLE_INVENTORY_UNPARSED_WARNING=false ANSIBLE_CALLBACK_RESULT_FORMAT=yaml
export PYTHONWARNINGS='ignore:DSA is deprecated'  # ansible-core's own, on each start
reports=dist/drift-report

step() {
    printf '\n==> %s\n$ ansible-playbook %s\n' "$1" "${*:2}"
    ansible-playbook "${@:2}" </dev/null 2>&1 | cat  # Ansible refuses streams that do not block.
}

step "Deploy the stack" plumbline.cloud.deploy -e @examples/shop.yml
step "Run it again, which changes nothing" plumbline.cloud.deploy -e @examples/shop.yml
step "Change the cloud behind its back" examples/meddle.yml
step "Find the drift" plumbline.cloud.audit -e @examples/shop.yml \
    -e "audit_report_dir=$reports audit_fail_on_drift=false"

printf '\nThe stack is still on the lab, and the next deploy repairs it. The drift report is\n%s\n' "$PWD/$reports/drift.html"
