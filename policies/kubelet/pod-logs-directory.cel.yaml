title: The folder for pod logs is not a plain path
description: |
  The kubelet wants `podLogsDir` in ASCII and, if it is absolute, in its shortest form: without `.`, `..`, a doubled
  slash or a slash at the end. A relative path starts from the folder of the configuration file.
level: error
components: [kubelet]
since: 30
triggers: [config.podLogsDir]
let:
  path: input.config.podLogsDir
when: path.matches(r'[^[:ascii:]]') || path.startsWith('/') && path.matches(r'//|./$|/\.\.?(/|$)')
message: >-
  {config.podLogsDir} is "{{ path }}": kubelet refuses to start. Give a path in ASCII, without . or ..
  or spare slashes.
blame: [config.podLogsDir]
