PYTHON ?= python3
VENV := $(CURDIR)/.venv
BIN := $(VENV)/bin
export PATH := $(BIN):$(PATH)

.DEFAULT_GOAL := help
.PHONY: help setup generate

help:  ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-14s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

setup: .venv/installed  ## Install the development tools into .venv

# The link puts this checkout where both Python and Ansible look for collections.
.venv/installed: requirements/dev.txt
	test -x "$(BIN)/uv" || { $(PYTHON) -m venv "$(VENV)" && "$(BIN)/pip" install --quiet uv; }
	"$(BIN)/uv" pip install --quiet --compile-bytecode --python "$(BIN)/python" --requirements $<
	namespace="$$("$(BIN)/python" -c 'import site; print(site.getsitepackages()[0])')/ansible_collections/plumbline" \
		&& mkdir -p "$$namespace" && ln -sfn "$(CURDIR)" "$$namespace/cloud"
	touch $@

generate: setup  ## Rewrite module documentation, action plugins and metadata from the kinds
	"$(BIN)/python" -m tools.generate

.PHONY: lint sanity test test-all test-contrary test-versions build check-package site changelog

WORKERS := --numprocesses 3 --dist loadgroup --no-loadscope-reorder

lint: setup  ## Check style, types, generated files, the changelog and Ansible content
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy"
	"$(BIN)/python" -m tools.generate --check
	"$(BIN)/antsibull-changelog" lint
	"$(BIN)/antsibull-changelog" lint-changelog-yaml --strict changelogs/changelog.yaml
	"$(BIN)/ansible-lint" </dev/null

sanity: setup  ## Run ansible-test sanity; ARGS="--test pylint" narrows it
	"$(BIN)/python" -m tools.sanity $(ARGS)

test: lab-up  ## Run every kind's scenario and the guards against loss; ARGS="-k router" narrows them
	"$(BIN)/pytest" $(WORKERS) -m "guard or not exhaustive" $(ARGS)

test-all: lab-up  ## Run every test
	"$(BIN)/pytest" $(WORKERS) $(ARGS)

test-contrary: export PLUMBLINE_LAB_PROFILE = contrary
test-contrary: setup  ## Run the scenarios and a stack's life on a second cloud, which differs on purpose
	@"$(BIN)/python" -m tests.lab up
	"$(BIN)/pytest" $(WORKERS) tests/integration/test_scenarios.py tests/integration/contrary $(ARGS)

# uv finds or downloads Python 3.10 and 3.13, unless OLDEST_PYTHON and NEWEST_PYTHON name interpreters.
test-versions: lab-up  ## Run the demo on the oldest and the newest ansible-core and openstacksdk
	"$(BIN)/pytest" --capture no tests/versions $(ARGS)

build: setup  ## Build the collection's tarball in dist/
	"$(BIN)/ansible-galaxy" collection build --force --output-path dist </dev/null

.venv/package/installed: requirements/package.txt | setup
	"$(BIN)/uv" venv --quiet --allow-existing --python "$(BIN)/python" $(@D)
	"$(BIN)/uv" pip install --quiet --compile-bytecode --python $(@D) --requirements $<
	touch $@

check-package: .venv/package/installed  ## Check the tarball as Galaxy and the documentation site would
	PATH="$(VENV)/package/bin:$$PATH" tools/check-package.sh </dev/null

site: .venv/package/installed  ## Build the manual and the reference of modules and roles in dist/site
	PATH="$(VENV)/package/bin:$$PATH" python -m tools.site

changelog: setup  ## Move changelogs/fragments into the release that galaxy.yml names
	"$(BIN)/antsibull-changelog" release --update-existing </dev/null

.PHONY: lab-up lab-down lab-reset lab-status

lab-up: setup  ## Install and start a real OpenStack on loopback; WITH="designate swift" adds those
	@"$(BIN)/python" -m tests.lab up $(WITH)

lab-down: setup  ## Stop the lab and keep its contents
	@"$(BIN)/python" -m tests.lab down

lab-reset: setup  ## Replace the lab's cloud with an empty one
	@"$(BIN)/python" -m tests.lab reset

lab-status: setup  ## List the lab's processes
	@"$(BIN)/python" -m tests.lab status

.PHONY: demo benchmark

demo: lab-up  ## Deploy a stack on the lab, change it behind its back and report the drift
	@examples/demo.sh

benchmark: lab-up  ## Measure beside openstack.cloud and Terraform; CASES="tasks audit" picks cases
	@"$(BIN)/python" -m tests.benchmark $(CASES)

.PHONY: hosts-image test-ha check-ha benchmark-ha

# Or nova_ha_long, nova_ha_operations, nova_ha_upgrade, nova_ha_bare or nova_ha_existing.
SCENARIO = nova_ha
CHECKS = guests guards
# Where tests.hosts keeps the inventory of its set.
HA_HOSTS = $(or $(PLUMBLINE_HOSTS_HOME),$(HOME)/.cache/plumbline-hosts)/sets/$(or $(PLUMBLINE_HOSTS_SET),ha)
ON_HA_NETWORKS = "$(BIN)/python" -m tests.hosts run -- "$(BIN)/python"
test-ha: export PLUMBLINE_HOSTS_DIRECTORY = $(HA_HOSTS)

hosts-image: setup  ## Build the image of the containers, which test-ha otherwise does first
	"$(BIN)/python" -m tests.hosts image

test-ha: setup  ## Deploy the Nova controller on containers and crash them; ARGS="--destroy never" keeps them
	"$(BIN)/molecule" destroy --scenario-name $(SCENARIO) </dev/null
	"$(BIN)/molecule" test --scenario-name $(SCENARIO) $(ARGS) </dev/null

check-ha: setup  ## Run checks on the hosts that test-ha kept; CHECKS="migration answers" picks them
	$(ON_HA_NETWORKS) -m pytest $(CHECKS:%=tests/controller/test_%.py) $(ARGS)

benchmark-ha: setup  ## Crash, cut off and restart the hosts that test-ha kept, under load; ARGS="--help" lists the options
	@$(ON_HA_NETWORKS) -m tests.failover $(ARGS)
