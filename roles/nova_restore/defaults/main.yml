---
nova_restore_despite: []
