title: The static CPU policy has no CPU reserved
description: |
  The static policy gives whole CPUs to pods, and needs some kept back so that the shared pool is never empty.
  Any of `reservedSystemCPUs`, `kubeReserved.cpu` and `systemReserved.cpu` will do.
level: error
components: [kubelet]
triggers: [config.cpuManagerPolicy]
let:
  amounts: "[input.config.?kubeReserved.?cpu.orValue('0'), input.config.?systemReserved.?cpu.orValue('0')]"
when: >-
  input.config.cpuManagerPolicy == 'static' && input.gates.?CPUManager.orValue(true) &&
  input.config.reservedSystemCPUs == '' && amounts.all(amount, kube.quantity(amount) == 0.0)
message: >-
  {config.cpuManagerPolicy} is static and no CPU is reserved: kubelet refuses to start. Set reservedSystemCPUs,
  or cpu in kubeReserved or systemReserved.
blame: [config.cpuManagerPolicy, config.reservedSystemCPUs, config.kubeReserved.cpu, config.systemReserved.cpu]
