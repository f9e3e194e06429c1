title: The kubelet's cipher suites do not suit HTTP/2
description: |
  HTTP/2 over TLS 1.2 needs an ECDHE suite with AES-128-GCM. Without one the kubelet exits when it begins to serve,
  unless it serves only TLS 1.3.
level: error
components: [kubelet]
triggers: [config.tlsCipherSuites]
let:
  suites: input.config.tlsCipherSuites
  needed: "['TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256', 'TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256']"
when: >-
  size(suites) > 0 && suites.all(suite, suite.startsWith('TLS_') && !(suite in needed)) &&
  input.config.tlsMinVersion != 'VersionTLS13' && input.config.?enableServer.orValue(true)
message: >-
  {config.tlsCipherSuites} lacks the suite that HTTP/2 needs: kubelet cannot serve, and exits.
  Add {{ needed.join(' or ') }}.
blame: [config.tlsCipherSuites, config.tlsMinVersion]
