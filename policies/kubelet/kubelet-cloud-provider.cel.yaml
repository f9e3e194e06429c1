title: The kubelet has no such cloud provider
description: |
  The providers built into the kubelet went one by one: OpenStack in 1.26 and AWS in 1.27. The gate
  `DisableCloudProviders` switches off the rest by default from 1.29, and they are gone from 1.31. A node now says
  `external`, and the cloud's own controller manager sets it up.
level: error
components: [kubelet]
triggers: [--cloud-provider]
let:
  provider: input.flags['cloud-provider']
  last: "{'openstack': 25, 'aws': 26, 'azure': 30, 'gce': 30, 'vsphere': 30}"
  absent: input.minor > last[?provider].orValue(0)
when: "!(provider in ['', 'external']) && (absent || input.gates.DisableCloudProviders)"
message: >-
  --cloud-provider={{ provider }} is {{ absent ? 'not built into' : 'switched off by the gate DisableCloudProviders in' }}
  kubelet {{ input.version }}, so it refuses to start. Set it to external, and run the cloud's controller manager.
blame: "{{ absent ? ['--cloud-provider'] : ['--cloud-provider', 'gates.DisableCloudProviders'] }}"
fix:
  safe: false
  edits:
    - {op: set, setting: --cloud-provider, value: external}
