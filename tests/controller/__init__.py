"""Checks of a control plane that a Molecule scenario has deployed. They run on the networks of the test hosts."""
