title: Log queries are on, and their endpoint is off
description: "`enableSystemLogQuery` extends the kubelet's `/logs` endpoint, which `enableSystemLogHandler` provides."
level: error
components: [kubelet]
since: 27
triggers: [config.enableSystemLogQuery]
when: input.config.enableSystemLogQuery && !input.config.enableSystemLogHandler
message: >-
  {config.enableSystemLogQuery} is true while {config.enableSystemLogHandler} is false: kubelet refuses to start.
  Switch both on, or both off.
blame: [config.enableSystemLogQuery, config.enableSystemLogHandler]
fix:
  safe: false
  edits:
    - {op: set, setting: config.enableSystemLogHandler, value: true}
