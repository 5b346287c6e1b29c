---
# Alert rules for the jobs of prometheus.yml. Critical means that the next failure would be an outage, or that there is one.
groups:
  - name: nova-ha
    rules:
      - alert: EndpointDown
        expr: up{job=~"nova-(haproxy|database|queue)"} == 0
        for: 2m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.job }} does not answer at {{ $labels.instance }}."}

      - alert: BackendDown
        expr: min by (proxy, server) (haproxy_server_status{job="nova-haproxy", state="UP", proxy!~".*:.*"}) == 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.proxy }} on {{ $labels.server }} is down or drained."}

      - alert: ApiAtRisk
        expr: max by (proxy) (haproxy_backend_active_servers{job="nova-haproxy", proxy!~".*:.*"}) < 2
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.proxy }} has {{ $value }} backends left."}

      # 4 is Synced. A member that gives its data to another is in state 2, and still serves.
      - alert: DatabaseAtRisk
        expr: >-
          (count(mysql_global_status_wsrep_local_state{job="nova-database"} == 4 or mysql_global_status_wsrep_local_state{job="nova-database"} == 2)
           or vector(0)) <= floor(count(up{job="nova-database"}) / 2) + 1
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "Only {{ $value }} members of the database are in step."}

      - alert: QueueAtRisk
        expr: >-
          (count(rabbitmq_unreachable_cluster_peers_count{job="nova-queue"} < scalar(count(up{job="nova-queue"})) / 2)
           or vector(0)) <= floor(count(up{job="nova-queue"}) / 2) + 1
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "Only {{ $value }} members of the queue are in its cluster."}

      - alert: QueueAlarm
        expr: rabbitmq_alarms_free_disk_space_watermark{job="nova-queue"} + rabbitmq_alarms_memory_used_watermark{job="nova-queue"} > 0
        labels: {severity: critical}
        annotations: {summary: "RabbitMQ at {{ $labels.instance }} is short of disk or memory, and blocks all publishers."}
