package secret

import (
	"encoding/base64"
	"math/rand/v2"
	"testing"
)

// These secrets are plain words, so that no shape gives them away. As in the other samples, «» surround them.
var distributionSamples = map[string][]string{
	"talos.yaml": {
		"machine:\n  token: «walnut»\n  ca:\n    crt: public\n    key: «almond»\n  type: worker",
		"cluster:\n  id: «walnut»\n  secret: «almond»\n  clusterName: prod\n  aggregatorCA: {key: «pecan»}\n  serviceAccount: {key: «hazel»}",
		`{"cluster":{"id":"«walnut»","etcd":{"ca":{"key":"«almond»"},"extraArgs":{"a":"b"}}}}`,
		"secretboxEncryptionSecret: «walnut»\naescbcEncryptionSecret: «almond»",
		"config:\n  ghcr.io:\n    auth: {username: me, auth: «walnut», identityToken: «almond»}\n    tls: {clientIdentity: {crt: public, key: «pecan»}}",
		"kind: RegistryAuthConfig\nauth: «bWUgdGhlcmU6dGhlcmU=»",
		"wireguard:\n  privateKey: «walnut»\n  peers: [{presharedKey: «almond», endpoint: a}]",
		"keys: [{static: {passphrase: «walnut tree»}, slot: 0}]",
		"apiUrl: https://omni.example.com?jointoken=«walnut»&grpc_tunnel=true",
		"extraKernelArgs:\n- siderolink.api=https://omni.example.com?grpc_tunnel=true&jointoken=«walnut»",
		"- {op: replace, path: /cluster/id, value: «walnut»}\n- {op: add, path: /machine/ca/key, value: «almond»}\n- {op: add, path: /machine/ca, value: {key: «pecan»}}",
		"inlineManifests:\n- name: flux\n  contents: |\n    kind: Secret\n    stringData:\n      identity: «walnut»\n    data: {age: «almond»}\n    type: Opaque",
		"files:\n- {path: /var/secrets/tokens.csv, content: «walnut», op: create}\n- {path: /var/a/service.key, content: «almond»}",
		"certs:\n  k8s: {crt: public, key: «walnut»}\n  k8sserviceaccount: {key: «almond»}",
		"environment:\n- TS_AUTHKEY=«walnut»\n- TS_ROUTES=10.0.0.0/8",

		"cluster: {id: 7, name: prod}\ntolerations: [{key: dedicated}]\nca: {key: /etc/ca.key}\nserviceAccount: {key: sa.key}",
		"kind: Secret\nstringData:\n  config.yaml: |\n    maxPods: 50\n    port: 1",
		"files:\n- path: /var/token-webhook.yaml\n  content: |\n    kind: Config\n    clusters: []",
	},
	"k0sctl.yaml": {
		"hosts:\n- winRM: {user: me, password: «walnut»}\n  ssh: {keyPath: /a/id, key: «almond»}\n  installFlags: [--token-file=/a/b]",
		"kine:\n  dataSource: mysql://me:«walnut»@tcp(db:3306)/k0s",
		"kine: {dataSource: \"postgres://db/k0s?user=me&password=«walnut»&sslmode=require\"}",
		"vrrpInstances: [{authPass: «walnut»}]",
	},
	"cluster.yml": {
		"nodes:\n- ssh_key: «walnut»\n  ssh_key_path: /a/id\nbastion_host: {ssh_key: «almond»}",
		"private_registries:\n- {user: me, password: «walnut», ecrCredentialPlugin: {aws_access_key_id: «almond», aws_secret_access_key: «pecan»}}",
		"s3backupconfig: {access_key: «walnut», secret_key: «almond», bucket_name: a}",
		"azureCloudProvider: {aadClientSecret: «walnut», aadClientCertPassword: «almond»}",
		"customCloudProvider: |\n  [Global]\n  password = «walnut»\n",
		"aci_network_provider: {apic_user_key: «walnut», apic_user_name: me}",
	},
	"kops.yaml": {
		"kubeAPIServer: {oidcClientSecret: «walnut», oidcClientID: kubernetes}\negressProxy: {httpProxy: {user: me, password: «almond»}}",
		"fileAssets:\n- name: users\n  path: /srv/kubernetes/basic_auth.csv\n  content: |\n    «walnut,me,1»\n    «almond,you,2»\n  roles: [Master]",
		"configOverride: |\n  [plugins.cri.registry.configs.a.auth]\n  auth = \"«bWU6dGhlcmU=»\"\n",
	},
	"nodeadm.yaml": {"hybrid: {ssm: {activationCode: «walnut», activationId: «almond»}}"},
	"user-data.toml": {
		"[settings.kubernetes]\nbootstrap-token = \"«walnut»\"\nserver-key = \"«almond»\"\nmax-pods = 50",
		"[[settings.container-registry.credentials]]\nauth = \"«bWU6dGhlcmU=»\"\nidentitytoken = '«walnut»'",
	},
	"start.sh": {
		"minikube start --extra-config=apiserver.oidc-client-secret=«walnut» --extra-config kubeadm.token=«almond» --extra-config=kubelet.v=2",
		"minikube start --docker-env=REGISTRY_PASSWORD=«walnut» --docker-env HTTPS_PROXY=http://me:«almond»@proxy:3128",
	},
	"node.nix": {
		`{ services.k3s = { token = "«walnut»"; role = "server"; }; }`,
		`{ extraFlags = [ "--token «walnut»" "--agent-token" "«almond»" "--v=2" ]; }`,
	},
	"node.jsonnet": {"{\n  password:: '«walnut»',\n  token+: '«almond»',\n  ca: { key: '«pecan»' },\n}"},
	"node.cue":     {"token?: *\"«walnut»\" | string\ncluster: id: \"«almond»\""},
}

func TestDistributions(t *testing.T) {
	for name, texts := range distributionSamples {
		for _, sample := range texts {
			expectMasked(t, name, sample)
		}
	}
}

func TestEveryRandomKeyIsMaskedUnderAnyName(t *testing.T) {
	random, key := rand.NewChaCha8([32]byte{}), make([]byte, 32)
	for range 1000 {
		_, _ = random.Read(key) // it never fails
		expectMasked(t, "f", "di: «"+base64.StdEncoding.EncodeToString(key)+"»")
	}
}
