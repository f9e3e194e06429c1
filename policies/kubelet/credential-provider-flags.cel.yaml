title: Credential providers lack their file or their folder
description: |
  Image credential providers need both `--image-credential-provider-config` and
  `--image-credential-provider-bin-dir`. The kubelet exits if it has only one.
level: error
components: [kubelet]
since: 20
triggers: [--image-credential-provider-*]
let:
  file: input.flags['image-credential-provider-config']
  folder: input.flags['image-credential-provider-bin-dir']
  flags: "(file == '' ? ['bin-dir', 'config'] : ['config', 'bin-dir']).map(end, '--image-credential-provider-' + end)"
when: (file == '') != (folder == '') && input.gates.?KubeletCredentialProviders.orValue(true)
message: "{{ flags[0] }} is set without {{ flags[1] }}: kubelet refuses to start. Set both, or neither."
blame: "{{ flags }}"
