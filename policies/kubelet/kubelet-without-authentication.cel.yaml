title: The kubelet can authenticate nobody
description: |
  With anonymous requests and the webhook both off, a client needs a certificate from `clientCAFile`. Without that
  file the kubelet starts, and turns everyone away: logs, exec and metrics fail.
level: warning
components: [kubelet]
triggers: [config.authentication]
let:
  ways: input.config.authentication
when: >-
  !ways.anonymous.enabled && !ways.webhook.enabled && ways.x509.clientCAFile == '' &&
  input.closed && input.config.?enableServer.orValue(true)
message: >-
  Anonymous and webhook authentication are off and there is no client CA, so kubelet turns away every request, those
  for logs and exec too. Set {config.authentication.x509.clientCAFile}.
blame:
  - config.authentication.anonymous.enabled
  - config.authentication.webhook.enabled
  - config.authentication.x509.clientCAFile
