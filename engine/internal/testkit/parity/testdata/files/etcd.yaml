name: a
data-dir: /var/etcd
heartbeat-interval: 10
election-timeout: 100
listen-client-urls: https://127.0.0.1:2379
advertise-client-urls: https://127.0.0.1:2379
listen-peer-urls: https://127.0.0.1:2380
initial-advertise-peer-urls: https://127.0.0.1:2380
listen-metrics-urls: http://127.0.0.1:2381
initial-cluster: a=https://127.0.0.1:2380
auto-compaction-mode: periodic
auto-compaction-retention: 1h
cipher-suites: [TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256, TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256]
client-transport-security: {cert-file: /cwd/tls.crt, key-file: /cwd/tls.key, trusted-ca-file: /cwd/tls.crt, client-cert-auth: true}
peer-transport-security: {cert-file: /cwd/tls.crt, key-file: /cwd/tls.key, trusted-ca-file: /cwd/tls.crt, client-cert-auth: true}
