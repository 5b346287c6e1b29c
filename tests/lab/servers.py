"""MySQL and RabbitMQ, which the OpenStack services stand on."""

import os
import shutil
from typing import ClassVar

from . import processes
from .configuration import (
    format_options,
    write_ini,
)
from .layout import (
    ADDRESS,
    DATA,
    ETC,
    INFRA,
    LOG,
    PASSWORD,
    PORTS,
)
from .service import Command, Service
from .steps import write


class MySQL(Service):
    name = "mysql"
    ports: ClassVar = {"mysql": 7}

    def configure(self) -> None:
        mysqld = {
            "basedir": INFRA,
            "datadir": DATA / "mysql",
            "socket": "mysql.sock",  # Relative to datadir, because a socket's path is limited to 107 bytes.
            "bind-address": ADDRESS,
            "port": PORTS["mysql"],
            "mysqlx": "OFF",
            "skip-log-bin": 1,
            "performance_schema": "OFF",
            "max_connections": 800,
            "innodb_flush_log_at_trx_commit": 0,
            "innodb_doublewrite": "OFF",
            "innodb_flush_method": "nosync",
            "secure-file-priv": "NULL",
            "loose-restrict_fk_on_non_standard_key": "OFF",
        }
        write_ini(ETC / "my.cnf", {"mysqld": mysqld}, {"mysqld": {"user": "root"}} if os.geteuid() == 0 else {})

    def processes(self) -> dict[str, Command]:
        return {"mysql": [INFRA / "bin/mysqld", f"--defaults-file={ETC / 'my.cnf'}"]}

    def create_files(self) -> None:
        shutil.rmtree(DATA / "mysql", ignore_errors=True)
        processes.run(self, [*self.processes()["mysql"], "--initialize-insecure"])


class RabbitMQ(Service):
    name = "rabbitmq"
    ports: ClassVar = {"rabbitmq": 8, "epmd": 9, "erlang-distribution": 10}

    def configure(self) -> None:
        (DATA / "rabbitmq").mkdir(exist_ok=True)
        rabbitmq = {
            "listeners.tcp.default": f"{ADDRESS}:{PORTS['rabbitmq']}",
            "default_user": "lab",
            "default_pass": PASSWORD,
            "log.console": "true",
            "log.file": "false",
        }
        write(ETC / "rabbitmq.conf", format_options(rabbitmq))

    def processes(self) -> dict[str, Command]:
        return {
            "epmd": [INFRA / "bin/epmd", "-address", ADDRESS, "-port", PORTS["epmd"]],
            "rabbitmq": [INFRA / "lib/rabbitmq/sbin/rabbitmq-server"],
        }

    def environment(self) -> dict[str, str]:
        # RabbitMQ does not boot without epmd and a distribution port, and by default opens both to the network.
        erlang = {
            "PATH": f"{INFRA}/bin:/usr/bin:/bin",
            "ERL_EPMD_ADDRESS": ADDRESS,
            "ERL_EPMD_PORT": PORTS["epmd"],
            "ERL_AFLAGS": "-start_epmd false -kernel inet_dist_use_interface {127,0,0,1}",
            "RABBITMQ_DIST_PORT": PORTS["erlang-distribution"],
            "RABBITMQ_NODENAME": "lab@localhost",
            "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS": "+sbwt none +sbwtdcpu none +sbwtdio none",
            "RABBITMQ_CONFIG_FILE": ETC / "rabbitmq.conf",
            "RABBITMQ_LOG_BASE": LOG,
            "RABBITMQ_MNESIA_BASE": DATA / "rabbitmq",
            "RABBITMQ_ENABLED_PLUGINS_FILE": DATA / "rabbitmq/plugins",
        }
        return super().environment() | {variable: str(value) for variable, value in erlang.items()}


MYSQL, RABBITMQ = SERVERS = MySQL(), RabbitMQ()
