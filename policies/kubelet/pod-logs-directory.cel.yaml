title: The folder for pod logs is not a plain path
description: |
  The kubelet wants `podLogsDir` in ASCII and, if it is absolute, in its shortest form: without `.`, `..`, a doubled
  slash or a slash at the end. A relative path starts from the folder of the configuration file. In a drop-in the path
  must be absolute.
level: error
components: [kubelet]
since: 30
triggers: [config.podLogsDir]
let:
  path: input.config.podLogsDir
when: >-
  has(input.facts.relativeLogFolders) || path.matches(r'[^[:ascii:]]') ||
  path.startsWith('/') && path.matches(r'//|./$|/\.\.?(/|$)')
message: >-
  {config.podLogsDir} is "{{ path }}": kubelet refuses to start. Give an absolute path in ASCII, without . or ..
  or spare slashes.
blame: [config.podLogsDir]
