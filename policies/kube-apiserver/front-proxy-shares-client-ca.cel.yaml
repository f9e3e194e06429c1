title: Any client certificate can act as the front proxy
description: |
  A client that the front proxy's CA has signed may claim to be any user, unless `--requestheader-allowed-names`
  says which certificates are proxies. If that CA also signs ordinary clients, each of them can do so. From
  1.35 the API server refuses to start like that.
level: error
components: [kube-apiserver]
since: 35
triggers: [--requestheader-client-ca-file]
when: >-
  input.flags['requestheader-allowed-names'] == [] && input.flags['client-ca-file'] != ''
  && input.flags['client-ca-file'] == input.flags['requestheader-client-ca-file']
message: >-
  --requestheader-client-ca-file is the same as --client-ca-file, and --requestheader-allowed-names is empty:
  kube-apiserver refuses to start. Name the proxy's certificate, or give the proxy a CA of its own.
blame: [--requestheader-client-ca-file, --client-ca-file, --requestheader-allowed-names]
