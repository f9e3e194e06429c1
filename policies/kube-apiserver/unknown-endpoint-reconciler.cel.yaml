title: The API server has no such endpoint reconciler
description: The reconciler keeps the endpoints of the `kubernetes` service. With an unknown one the API server exits.
level: error
components: [kube-apiserver]
triggers: [--endpoint-reconciler-type]
let:
  reconciler: input.flags['endpoint-reconciler-type']
when: "!(reconciler in ['', 'lease', 'master-count', 'none'])"
message: >-
  --endpoint-reconciler-type cannot be "{{ reconciler }}": kube-apiserver refuses to start. Use lease, master-count or
  none.
blame: [--endpoint-reconciler-type]
