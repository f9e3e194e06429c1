title: The folder for pod logs is not a plain absolute path
description: |
  The kubelet wants `podLogsDir` absolute, in ASCII, and in its shortest form: without `.`, `..`, a doubled slash
  or a slash at the end.
level: error
components: [kubelet]
since: 30
triggers: [config.podLogsDir]
let:
  path: input.config.podLogsDir
  windows: path.matches(r'^[A-Za-z]:|\\')
when: "!windows && path.matches(r'^[^/]|//|./$|/\\.\\.?(/|$)|[^[:ascii:]]')"
message: >-
  {config.podLogsDir} is "{{ path }}": kubelet refuses to start. Give an absolute path in ASCII, without . or ..
  or spare slashes.
blame: [config.podLogsDir]
