"""Barbican's API. Its own entry point reads only /etc/barbican."""

import os

from paste import deploy

application = deploy.loadapp(f"config:{os.environ['LAB_PASTE_FILE']}")
