title: The kubelet has a serving certificate or its key, but not both
description: |
  The kubelet makes itself a certificate only if neither `tlsCertFile` nor `tlsPrivateKeyFile` is set. With one of
  them it cannot serve, and exits.
level: error
components: [kubelet]
triggers: [config.tlsCertFile, config.tlsPrivateKeyFile]
let:
  fields: "input.config.tlsCertFile == '' ? ['tlsPrivateKeyFile', 'tlsCertFile'] : ['tlsCertFile', 'tlsPrivateKeyFile']"
when: (input.config.tlsCertFile == '') != (input.config.tlsPrivateKeyFile == '') && input.config.?enableServer.orValue(true)
message: >-
  {{ '{config.' + fields[0] + '}' }} is set without {{ fields[1] }}, so kubelet cannot serve and exits. Set both, or neither.
blame: "{{ fields.map(field, 'config.' + field) }}"
