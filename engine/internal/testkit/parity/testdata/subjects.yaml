# Valid configurations to mutate. /etc/kubernetes holds the files in files/, and /cwd a key pair and
# the socket of a mock runtime. Every server is on the sandbox's own loopback interface.

- name: kubelet-flags
  component: kubelet
  mutate: flags
  args:
    - >-
      --kubeconfig=/etc/kubernetes/kubeconfig.yaml --container-runtime-endpoint=unix:///cwd/cri.sock
      --tls-cert-file=/cwd/tls.crt --tls-private-key-file=/cwd/tls.key --client-ca-file=/cwd/tls.crt
      --anonymous-auth=false --authentication-token-webhook=true --authorization-mode=Webhook
      --eviction-soft=memory.available<1Gi --eviction-soft-grace-period=memory.available=1m
      --enforce-node-allocatable=pods,kube-reserved --kube-reserved=cpu=1 --kube-reserved-cgroup=/kube
      --system-cgroups=/system --cgroup-root=/ --lock-file=/tmp/lock --exit-on-lock-contention=true
      --container-runtime=remote
- name: kubelet-config
  component: kubelet
  since: 21
  mutate: kubelet.yaml
  args: &kubelet
    - &files >-
      --config=/etc/kubernetes/kubelet.yaml --kubeconfig=/etc/kubernetes/kubeconfig.yaml
      --container-runtime=remote --container-runtime-endpoint=unix:///cwd/cri.sock
- {name: kubelet-config, component: kubelet, until: 19, mutate: kubelet.yaml, args: *kubelet}
# 1.20 has the file's fields for shutdown, behind a gate that is off.
- name: kubelet-config
  component: kubelet
  since: 20
  until: 20
  mutate: kubelet.yaml
  args: &shutdown [*files, --feature-gates=GracefulNodeShutdown=true]
- {name: kubelet-gates, component: kubelet, since: 21, mutate: gates, args: *kubelet}
- {name: kubelet-gates, component: kubelet, until: 19, mutate: gates, args: *kubelet}
- {name: kubelet-gates, component: kubelet, since: 20, until: 20, mutate: gates, args: *shutdown}
- name: credential-providers
  component: kubelet
  since: 26
  until: 32
  mutate: providers.yaml
  args:
    - &providers >-
      --image-credential-provider-config=/etc/kubernetes/providers.yaml --image-credential-provider-bin-dir=/usr/bin
      --container-runtime-endpoint=unix:///cwd/cri.sock --tls-cert-file=/cwd/tls.crt --tls-private-key-file=/cwd/tls.key
- name: credential-providers
  component: kubelet
  since: 33
  until: 33
  mutate: providers.yaml
  args: [*providers, --feature-gates=KubeletServiceAccountTokenForCredentialProviders=true]
- name: credential-providers
  component: kubelet
  since: 34
  mutate: providers.yaml
  args: [*providers]
- name: kubelet-probes
  component: kubelet
  mutate: kubelet-plain.yaml
  probes: kubelet.txt
  args:
    - >-
      --config=/etc/kubernetes/kubelet-plain.yaml --kubeconfig=/etc/kubernetes/kubeconfig.yaml
      --container-runtime=remote --container-runtime-endpoint=unix:///cwd/cri.sock

- name: kube-proxy-flags
  component: kube-proxy
  mutate: flags
  args:
    - --kubeconfig=/etc/kubernetes/kubeconfig.yaml --cluster-cidr=10.244.0.0/16
- name: kube-proxy-config
  component: kube-proxy
  mutate: kube-proxy.yaml
  args:
    - --config=/etc/kubernetes/kube-proxy.yaml
- name: kube-proxy-probes
  component: kube-proxy
  mutate: kube-proxy.yaml
  probes: kube-proxy.txt
  args:
    - --config=/etc/kubernetes/kube-proxy.yaml
- name: kube-proxy-flag-probes
  component: kube-proxy
  mutate: kubeconfig.yaml
  probes: kube-proxy-flags.txt
  args:
    - --kubeconfig=/etc/kubernetes/kubeconfig.yaml
- name: kubeconfig
  component: kube-proxy
  mutate: kubeconfig.yaml
  args:
    - --kubeconfig=/etc/kubernetes/kubeconfig.yaml

- name: kube-scheduler-flags
  component: kube-scheduler
  mutate: flags
  args:
    - &serving --tls-cert-file=/cwd/tls.crt --tls-private-key-file=/cwd/tls.key
    - --kubeconfig=/etc/kubernetes/kubeconfig.yaml
- name: kube-scheduler-config
  component: kube-scheduler
  since: 23
  until: 24
  mutate: scheduler-v1beta3.yaml
  args: [*serving, --config=/etc/kubernetes/scheduler-v1beta3.yaml]
- name: kube-scheduler-config
  component: kube-scheduler
  since: 25
  mutate: scheduler-v1.yaml
  args: [*serving, --config=/etc/kubernetes/scheduler-v1.yaml]

- name: kube-controller-manager-flags
  component: kube-controller-manager
  mutate: flags
  args:
    - *serving
    - >-
      --kubeconfig=/etc/kubernetes/kubeconfig.yaml --allocate-node-cidrs=true --cluster-cidr=10.244.0.0/16
      --service-cluster-ip-range=10.96.0.0/16 --service-account-private-key-file=/cwd/tls.key
      --use-service-account-credentials=true --root-ca-file=/cwd/tls.crt
      --cluster-signing-cert-file=/cwd/tls.crt --cluster-signing-key-file=/cwd/tls.key
      --requestheader-client-ca-file=/cwd/tls.crt --kube-api-qps=500 --kube-api-burst=500

- name: kube-apiserver-flags
  component: kube-apiserver
  mutate: flags
  args:
    - *serving
    - &apiserver >-
      --etcd-servers=https://127.0.0.1:2379 --advertise-address=192.0.2.1 --service-cluster-ip-range=10.96.0.0/16
      --service-account-issuer=https://127.0.0.1:6443 --service-account-key-file=/cwd/tls.key
      --service-account-signing-key-file=/cwd/tls.key --etcd-cafile=/cwd/tls.crt --client-ca-file=/cwd/tls.crt
    - >-
      --authorization-mode=Node,RBAC,Webhook --authorization-webhook-config-file=/etc/kubernetes/kubeconfig.yaml
      --authentication-token-webhook-config-file=/etc/kubernetes/kubeconfig.yaml
      --oidc-issuer-url=https://127.0.0.1:8443 --oidc-client-id=kubernetes
      --audit-policy-file=/etc/kubernetes/audit.yaml --audit-log-path=/tmp/audit.log
      --audit-webhook-config-file=/etc/kubernetes/kubeconfig.yaml
      --etcd-certfile=/cwd/tls.crt --etcd-keyfile=/cwd/tls.key
      --kubelet-client-certificate=/cwd/tls.crt --kubelet-client-key=/cwd/tls.key
      --proxy-client-cert-file=/cwd/tls.crt --proxy-client-key-file=/cwd/tls.key
      --requestheader-client-ca-file=/cwd/tls.crt --requestheader-username-headers=X-Remote-User
      --requestheader-allowed-names=front-proxy
- name: audit-policy
  component: kube-apiserver
  mutate: audit.yaml
  args: [*serving, *apiserver, --audit-policy-file=/etc/kubernetes/audit.yaml --audit-log-path=-]
- name: encryption
  component: kube-apiserver
  until: 24
  mutate: encryption.yaml
  args: [*serving, *apiserver, &encryption --encryption-provider-config=/etc/kubernetes/encryption.yaml]
- name: encryption
  component: kube-apiserver
  since: 25
  until: 26
  mutate: encryption.yaml
  args: [*serving, *apiserver, *encryption, --feature-gates=KMSv2=true]
- name: encryption
  component: kube-apiserver
  since: 27
  mutate: encryption.yaml
  args: [*serving, *apiserver, *encryption]
- name: admission
  component: kube-apiserver
  since: 23
  mutate: admission.yaml
  args: [*serving, *apiserver, --admission-control-config-file=/etc/kubernetes/admission.yaml]
- name: authentication
  component: kube-apiserver
  since: 30
  mutate: authentication.yaml
  args: [*serving, *apiserver, --authentication-config=/etc/kubernetes/authentication.yaml]
- name: authorization
  component: kube-apiserver
  since: 30
  mutate: authorization.yaml
  args: [*serving, *apiserver, --authorization-config=/etc/kubernetes/authorization.yaml]
- name: egress
  component: kube-apiserver
  since: 20
  mutate: egress.yaml
  args: [*serving, *apiserver, --egress-selector-config-file=/etc/kubernetes/egress.yaml]
- name: tracing
  component: kube-apiserver
  since: 27
  mutate: tracing.yaml
  args: [*serving, *apiserver, --tracing-config-file=/etc/kubernetes/tracing.yaml]

# Without a version, kubeadm would look one up online.
- name: kubeadm-init
  component: kubeadm
  since: 22
  until: 30
  mutate: init-v1beta3.yaml
  keep: &version [ClusterConfiguration.kubernetesVersion, ClusterConfiguration.kind, ClusterConfiguration.apiVersion]
  args: [init phase control-plane all --config=/etc/kubernetes/init-v1beta3.yaml]
  then:
    - init phase mark-control-plane --config=/etc/kubernetes/init-v1beta3.yaml
    - init --config=/etc/kubernetes/init-v1beta3.yaml
- name: kubeadm-init
  component: kubeadm
  since: 31
  mutate: init-v1beta4.yaml
  keep: *version
  args: [init phase control-plane all --config=/etc/kubernetes/init-v1beta4.yaml]
  then:
    - init phase mark-control-plane --config=/etc/kubernetes/init-v1beta4.yaml
    - init --config=/etc/kubernetes/init-v1beta4.yaml
- name: kubeadm-join
  component: kubeadm
  since: 22
  until: 30
  mutate: join-v1beta3.yaml
  args: [join phase preflight --config=/etc/kubernetes/join-v1beta3.yaml]
  then: [join --config=/etc/kubernetes/join-v1beta3.yaml]
- name: kubeadm-join
  component: kubeadm
  since: 31
  mutate: join-v1beta4.yaml
  args: [join phase preflight --config=/etc/kubernetes/join-v1beta4.yaml]
  then: [join --config=/etc/kubernetes/join-v1beta4.yaml]

- name: etcd-flags
  component: etcd
  mutate: flags
  keep: [--version]
  args: &etcd
    - >-
      --name=a --data-dir=/var/etcd --heartbeat-interval=10 --election-timeout=100
      --listen-client-urls=https://127.0.0.1:2379 --advertise-client-urls=https://127.0.0.1:2379
      --listen-peer-urls=https://127.0.0.1:2380 --initial-advertise-peer-urls=https://127.0.0.1:2380
      --listen-metrics-urls=http://127.0.0.1:2381 --initial-cluster=a=https://127.0.0.1:2380
      --cert-file=/cwd/tls.crt --key-file=/cwd/tls.key --trusted-ca-file=/cwd/tls.crt --client-cert-auth=true
      --peer-cert-file=/cwd/tls.crt --peer-key-file=/cwd/tls.key --peer-trusted-ca-file=/cwd/tls.crt
      --auto-compaction-retention=1h
- name: etcd-variables
  component: etcd
  mutate: variables
  args: *etcd
- name: etcd-gates
  component: etcd
  since: 6
  mutate: gates
  args: *etcd
- name: etcd-config
  component: etcd
  mutate: etcd.yaml
  args:
    - --config-file=/etc/kubernetes/etcd.yaml
- name: etcd-probes
  component: etcd
  probes: etcd-flags.txt
  args:
    - --data-dir=/var/etcd --heartbeat-interval=10 --election-timeout=100
- name: etcd-config-probes
  component: etcd
  mutate: etcd-plain.yaml
  probes: etcd.txt
  args:
    - --config-file=/etc/kubernetes/etcd-plain.yaml
