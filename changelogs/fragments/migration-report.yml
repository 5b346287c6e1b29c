---
minor_changes:
  - migrate - the report is grouped by reason, ranked by harm, and also written to a file, which ``migrate_report_file`` chooses.
  - migrate - the report lists every remaining mention of openstack.cloud, and results that are read under the keys of its release 1.x.
  - migrate - a task moves, with a warning, if an option that is missing here has a template that can give ``omit``.
  - migrate - a large tree takes seconds, as files that cannot matter are not parsed.
bugfixes:
  - migrate - the requirements of a tree in which nothing moves are left alone.
  - migrate - for ``os_server_facts`` and the like, the report names the ``_info`` module to register.
