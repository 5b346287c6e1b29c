---
argument_specs:
  main:
    short_description: Deploy a web application's infrastructure on OpenStack
    description:
      - Builds a network, a router, security groups, servers that run apart, their volumes, a bastion and a load
        balancer as one topology.
      - Registers the result of M(plumbline.cloud.topology) as C(web_stack_result).
    author: The plumbline.cloud maintainers
    options:
      web_stack_name:
        description: The topology's name, with which the name of each resource starts.
        type: str
        required: true
      web_stack_image:
        description: The image of every server.
        type: str
        required: true
      web_stack_flavor:
        description: The flavor of the web servers.
        type: str
        required: true
      web_stack_state:
        description: With V(absent), the stack is deleted with its volumes.
        type: str
        choices: [present, absent]
        default: present
      web_stack_cloud:
        description: A cloud's name in C(clouds.yaml), or its settings. Without it the environment decides.
        type: raw
      web_stack_external_network:
        description: The network of the router's gateway and of the floating IPs.
        type: str
        default: public
      web_stack_cidr:
        description: The stack's IPv4 network, a /24 or larger. The web servers get its addresses from .101 on.
        type: str
        default: 10.0.0.0/24
      web_stack_dns_nameservers:
        description: The subnet's DNS servers.
        type: list
        elements: str
        default: []
      web_stack_servers:
        description: How many web servers to run, from 1 to 150.
        type: int
        default: 2
      web_stack_policy:
        description: V(anti-affinity) needs a compute host for each web server. V(soft-anti-affinity) does not.
        type: str
        choices: [anti-affinity, soft-anti-affinity]
        default: anti-affinity
      web_stack_public_key:
        description: An OpenSSH public key to install on every server.
        type: str
      web_stack_userdata:
        description: User data for new web servers.
        type: str
      web_stack_volume_size:
        description: The size of each web server's data volume, in GiB. V(0) means no volumes.
        type: int
        default: 10
      web_stack_server_port:
        description: The port on which the web servers answer HTTP.
        type: int
        default: 80
      web_stack_public_port:
        description: The port on which the load balancer answers HTTP.
        type: int
        default: 80
      web_stack_health_path:
        description: The path that the load balancer polls on each web server.
        type: str
        default: /
      web_stack_bastion:
        description: Whether to run a server with a floating IP, from which alone the web servers accept SSH.
        type: bool
        default: true
      web_stack_bastion_flavor:
        description: The bastion's flavor, if not O(web_stack_flavor).
        type: str
      web_stack_ssh_from:
        description: The networks from which the bastion accepts SSH.
        type: list
        elements: str
        default: [0.0.0.0/0]
      web_stack_prune:
        description: Delete what the variables no longer call for, such as a web server and its volume.
        type: bool
        default: true
      web_stack_allow_replace:
        description: Delete and recreate what cannot change in place, such as a server whose image differs.
        type: bool
        default: false
      web_stack_allow_data_loss:
        description: Let a run delete the volumes that the stack no longer has. Without it, such a run is refused.
        type: bool
        default: false
      web_stack_timeout:
        description: Seconds allowed for changing each resource.
        type: int
        default: 600
