package secret

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

func masked(name, content string) string {
	file := source.NewFile(name, []byte(content))
	return NewMasker([]*source.File{file}, nil).Span(source.Span{File: file, End: len(file.Content)})
}

// In these texts, «» surround the secrets.
var samples = []string{
	"token: «not a token» # comment",
	"- token: \"«abc»\"\r\n  ttl: 24h",
	"tokn: «abcdef.0123456789abcdef»",
	`{"password":"«p\"w»","user":"me"}`,
	`data: "{\"password\":\"«pw»\"}"`,
	"certificateKey: «e6a2»",
	"user: {token: «a b», name: me, password: «c»}\npassword: «d,e}»",
	"env: [{name: PASSWORD, value: «a»}, {name: USER, value: me}]",
	"user: {token: ${TOKEN}, password: {{ password }}}",
	"certKy: «e6a2eb8581237ab72a4f494f30285ec12a9694d750b9785706a83bfcbbbd2204»",
	"- name: key1\n  secret: «tooshort»\n",
	"sekret: «c2VjcmV0IGlzIHNlY3VyZQ==»",
	"client-key-data: «LS0t»",
	"password: |\n  «one»\n  «two»\nuser: me",
	"  token:\n    «abc»\n  user: me",
	"- name: DB_PASSWORD\n  value: «hunter»\n- name: USER\n  value: me",
	`{"name": "api-token", "value": "«abc»"}`,
	`ARGS="--v=2 --token=«abc» --max-pods=3"`,
	"kubeadm join --token «abc» --certificate-key \\\n  «def» --v 2",
	"- --token\n- «abc»\n- --v",
	`["--token", "«abc»"]`,
	`Environment="AWS_SECRET_ACCESS_KEY=«a,b»" "A=b"`,
	"TOKEN='«a b»'",
	"TOKEN=«a b»\nEnvironment=\"PASSWORD=«c d»\" A=b",
	"token: &shared «abc»\npassword: !!str «123»\nsecret: «&abc»",
	"- «abcdef.0123456789abcdeX»",
	"--manifest-url-header=Authorization:«abc» --v=2",
	"staticPodURLHeader:\n  Authorization:\n  - Basic «YTpi»\n",
	"$token = '«abc»'\n  password => '«def»',",
	"token_value: «abc»",
	"token: «{{ t | default('abc') }}»",
	"HTTPS_PROXY=http://me:«p@ss»@proxy:3128/",
	"header: Bearer «0123456789»",
	"content: «ICAgICAgdG9rZW46IEFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQQo=»",
	"x: «eyJhbGciOi.eyJzdWIi.c2ln»",
	"key: |\n  -----BEGIN RSA PRIVATE KEY-----\n  «MIIE»\n  «abcd»\n  -----END RSA PRIVATE KEY-----\nnext: 1",
	"PGPASS=«a»\nadminPw=«b»\nRoot-Pwd=«c»\nOS_KEY=«d»\nPASSWORD2=«e»\nDB_PASS_PROD=«f»\npasword=«g»\ncreds=«h»",
	"Password=«a b»\n[db]\npassword = «c d»",
	`export A_PW='«it'\''s»'`,
	"PASSWORD=«#a b»",
	"[Service]\nEnvironment=PASSWORD=«a b c» USER=me",
	"PASSWORD=«a;b&c|d»",
	"PASSWORD=«$ecret»",
	"PASSWORD=«/a»",
	"password: «#a»\nuser: me",
	"password: «123456»",
	"key: «Plum4417»\nauth: «me:Plum4417»",
	"data:\n  password: «YQ==»\n  user: me",
	"- {op: add, path: /discovery/token, value: «a»}",
	"join: &a «abc»\ntoken: *a",
	"A=«abc»\nB=«def»\nC=me\nTOKEN=«${A}.${B}»",
	"dsn: app:«a/b»@tcp(db:3306)/app",
	"url: https://«Plum4417»@git.example/a",
	"url: https://«a»@sentry.example/1\nproxy: http://me:«a://b»@proxy\nother: http://me:«a(»@b",
	"REGISTRY_AUTH=«me:a»\nPASSWORD=«/a/Plum44»",
	"url: redis://:«a»@cache",
	"proxy: http://me:«1234/a»@proxy",
	"url: https://a.example/?sv=1&sig=«Plum4417»&se=2",
	"dsn: Server=db;Password=«a»",
	"#!/bin/sh\nTOKEN=«a» kubelet --v=2; etcdctl --user root:«b» get x",
	"#!/bin/sh\necho «abc» > /etc/kubernetes/token",
	"# key: a" + strings.Repeat(" and so on", 50) + " password=«a»",
	"#!/bin/sh\nmysql -p«a» -u root; mkdir -p b",
	"default['k8s']['token'] = '«a»'",
	"{% set pw %}«Plum4417»{% endset %}",
	"# the old password was «Plum4417»",
	"password: «!vault |»\n  «6162»\nuser: me",

	"--token-auth-file=/etc/tokens.csv --enable-bootstrap-token-auth=maybe --authentication-token-webhook-cache-ttl=2m",
	"--feature-gates=BoundServiceAccountToken=true,TokenRequest=false,Other=true",
	"bootstrapToken:\n  apiServerEndpoint: a:6443\nsecretName: tls\nsecret:\n  items: []",
	"token: {{ kubeadm_token }}\npassword: ${PASSWORD}\nTOKEN=$TOKEN\n--token={{ t }} --v=2",
	"ETCD_INITIAL_CLUSTER_TOKEN=etcd --initial-cluster-token=etcd",
	"ExternalAuthorization: true\nauthorization:\n  mode: Webhook",
	"- key: node-role.kubernetes.io/control-plane",
	"--tls-private-key=/etc/kubernetes/pki/apiserver.key",
	"- sha256:e6a2eb8581237ab72a4f494f30285ec12a9694d750b9785706a83bfcbbbd2204",
	"config.containerLogSize RotateKubeletServerCertificate CSIMigrationvSphereComplete TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
	"--use-service-account-credentials=ture --service-account-max-token-expiration=1h --tls-min-version=VersionTLS12",
	"BYPASS=a\nPWD=/var/lib/a\nETCD_PEER_KEY=/etc/etcd/peer.key\nETCD_CLIENT_CERT_AUTH=ture\nclient_key=admin.key",
	"topologyKey: topology.k8s.io/zone\nkeys: [{name: key1}]\nresources: [secrets]\ntoken_ttl: 24h\ncredential_provider_images: a",
	"image: registry:5000/kubelet:v1.34.0@sha256:e6a2\nusers: [oidc:me@example.com, me@example.com]\nrepo: git@example.com:a/b",
	"--etcd-servers=http://<%=@host%>:<%=@port%> --token={{ dir }}/token ssh://git@example.com",
	"token: {{ salt['pillar.get']('kube:token') }}\nsecret: {{ lookup('env', 'SECRET') }}",
	"ExecStart=/bin/docker run -u 1000:1000 -p 80:80 kubelet",
	"https://10.0.0.1:6443/a@b # the token is made later",
}

func TestFiles(t *testing.T) {
	for _, sample := range samples {
		expectMasked(t, "f", sample)
	}
}

func expectMasked(t *testing.T, name, sample string) {
	t.Helper()
	var content, want strings.Builder
	for i, part := range strings.Split(strings.ReplaceAll(sample, "»", "«"), "«") {
		content.WriteString(part)
		if i%2 == 1 {
			part = Mask
		}
		want.WriteString(part)
	}
	if got := masked(name, content.String()); got != want.String() {
		t.Errorf("got\n%s\nwant\n%s", got, &want)
	}
}

func TestPartOfASecret(t *testing.T) {
	file := source.NewFile("f", []byte("token: abcdef"))
	if got := NewMasker([]*source.File{file}, nil).Span(source.Span{File: file, Start: 3, End: 10}); got != "en: "+Mask {
		t.Errorf("got %q", got)
	}
}

func TestMessages(t *testing.T) {
	own := source.NewFile("own", []byte("password: admin\n"))
	other := source.NewFile("other", []byte("token: s3cr3t-value\nsecret: kubelet\nuser: kubelet\n"))
	masker := NewMasker([]*source.File{own, other}, map[string]string{"join_token": "given", "user": "bob"})
	for message, want := range map[string]string{
		`"admin" is weak; see admin.conf, not admin.`: `"***" is weak; see admin.conf, not ***.`,
		"the kubelet got xs3cr3t-valuex":              "the kubelet got x***x",
		"bad token: write another":                    "bad token: write another",
		"stray --password=abc argument":               "stray --password=*** argument",
		"given by bob":                                "*** by bob",
	} {
		if got := masker.Text(message, own); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestPartsOfASecretInMessages(t *testing.T) {
	const content = "Environment=PASSWORD=orchard\\qlantern,meadow\ntoken: kubeadm_join_token\n"
	file := source.NewFile("f", []byte(content))
	masker := NewMasker([]*source.File{file}, nil)
	for _, c := range []struct{ marked, message, want string }{
		{`\q`, `\q in PASSWORD is no escape`, "*** in PASSWORD is no escape"},
		{"meadow", `"meadow" is stray`, `"***" is stray`},
		{"kubeadm_join_token", "kubeadm refuses the token", "kubeadm refuses the token"},
	} {
		at := strings.Index(content, c.marked)
		if got := masker.Message(c.message, source.Span{File: file, Start: at, End: at + len(c.marked)}); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

// BenchmarkLongLine shows that a file of one line, with a secret in each word, costs what its length does.
func BenchmarkLongLine(b *testing.B) {
	for _, word := range []string{`"token":"a1",`, "token=/a/b ", "a:b@c ", "token: ", "--token ", "name: token ", "{{ token | ", "token=true,", "a-token=b&", "Authorization:", "a-token=b,", "key=a ", "# --token a ", "token=/a/b/"} {
		for _, count := range []int{500, 5_000} {
			b.Run(fmt.Sprint(word, count), func(b *testing.B) {
				for b.Loop() {
					masked("f", strings.Repeat(word, count))
				}
			})
		}
	}
}

func FuzzScan(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample)
	}
	f.Fuzz(expectSound)
}

func expectSound(t *testing.T, text string) {
	t.Helper()
	file := &source.File{Content: text}
	masker, half := NewMasker([]*source.File{file}, nil), source.Span{File: file, Start: len(text) / 3, End: len(text) / 2}
	newFinder(file, &knownNames{}).find() // with no recovery
	masker.Distrust(half)
	masker.Message(text, half)
	masker.Beside(source.Span{File: file, Start: half.End, End: len(text)}, half)
	end := 0
	for _, s := range masker.hidden(file) {
		if s.start < end || s.end <= s.start || s.end > len(text) {
			t.Fatalf("%v is out of order or outside %q", s, text)
		}
		end = s.end
	}
}

func TestValue(t *testing.T) {
	file := source.NewFile("f", []byte("- --token\n- hunter\n"))
	value := map[string]any{
		"password": int64(1234), "token": true, "port": int64(1),
		"args": []any{"--token", "hunter", nil}, "env": map[string]any{"name": "API_TOKEN", "value": "x"},
	}
	const want = "map[args:[--token *** <nil>] env:map[name:API_TOKEN value:***] password:*** port:1 token:true]"
	if got := fmt.Sprint(NewMasker([]*source.File{file}, nil).Value("", value, file)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// TestSplicedSamples gives every reader text that starts and stops anywhere.
func TestSplicedSamples(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 5000 {
		var text string
		for range 1 + random.IntN(3) {
			sample := strings.NewReplacer("«", "", "»", "").Replace(samples[random.IntN(len(samples))])
			text += sample[random.IntN(len(sample))*random.IntN(2):]
			text = text[:len(text)-random.IntN(len(text))*random.IntN(2)]
		}
		expectSound(t, text)
	}
}
