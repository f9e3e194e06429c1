data-dir: /var/etcd
heartbeat-interval: 10
election-timeout: 100
