---
nova_compute_overrides: {}
nova_compute_virt_type: kvm
nova_compute_cpu_allocation_ratio: 2.0
nova_compute_ram_allocation_ratio: 0.98
nova_compute_reserved_memory_mb: null
