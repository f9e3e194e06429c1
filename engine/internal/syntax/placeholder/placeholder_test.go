package placeholder

import (
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/testkit/sourcetest"
)

// marked puts each hole's original between « and ».
func marked(text source.Text) string {
	var b strings.Builder
	for {
		start, end := source.FindHole(text.String())
		if start < 0 {
			return b.String() + text.String()
		}
		b.WriteString(text.String()[:start] + "«" + text.Slice(start, end).Span().String() + "»")
		text = text.From(end)
	}
}

func textOf(content string) source.Text { return source.NewFile("test", []byte(content)).Text() }

var samples = map[Syntax][]string{
	Data: {
		"a: «${X}»:«$${X}»/«${X:=${Y}}» «$X»-«$(POD_IP)» «${indent(2,\n x)}»",
		"a: «{{X}}» «{{ .a | quote }}» «{{{ b }}}» «{X}»/«{node_ip}» «##X##» «#{x}» «#{X}#»",
		"a: «MASTER_ENDPOINT»:«APIPORT» «REPLACE_ME_WITH_PATH» «__x__» «@X@» «@@X@@» «%PORT%» «%node1_ip%» «%s» «%(x)s»",
		"a: «<master-ip>» «<your node's IP>» «<%= @x %>» «((x))» «[[ .x ]]» «10.x.x.x»/8",
		"a: «#@ data.values.a»\n#@ load(x)",
		"a: «{{\"{{\"}} id {{\"}}\"}}» «{{ '{{' }} id }}» «{{`{{ x }}`}}» «${{ env.X }}» «{{/* it's " + strings.Repeat("long ", maxLength) + "*/}}»",
		"a: «master_ip»\nb: https://«lb_vip2»:6443 --node_ip 1 --cluster_cidr=x /etc/my_ip",
		"a: «_NODE_IP_» «your-token-here» «changeme» sha256:«xxxx» \"«[base64 cert]»\" LS0t«...» '«*****»' «…»\n  «...»\n...\nb: [c] *.*.io ../x",
		"a: RBAC,IPVS,TLS_AES_128_GCM_SHA256,TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305,ECDSA-P256",
		"a: memory.available<100Mi,nodefs.available<10%,x>1\nb: {}\nc: {d: {e: f}}\nMAX_PODS: 10.0.0.1",
		"# ${X} {{ if a }}\na: «${X}» # <b> {% endif %}\nb: \"c #«${X}»\" NOT_ENABLED",
		"a: $(hostname) $(hostname -i) ^a{2}$ me@example.com $1 ${open\n##NOTE## a comment",
	},
	Service: {
		"ExecStart=«{ROOT}»/kubelet $KUBELET_ARGS ${NODE_IP} $${A} ${A:-b} «${a.b}» «${A:=b}» --ip=«NODE_ADDR» %H%i $(ID)",
		"; {{ if a }} or {{ end }}\nExecStart=kubelet # «{{ a }}»",
		"Environment=KUBELET_ARGS=--v=2 NODE_IP=«NODE_IP»\nExecStart=kubelet KUBELET_ARGS",
	},
	Shell: {
		"docker ps --format '«{{ if .a }}»b«{{ end }}»'",
		"cat <<END_OF_TEXT >out ${A##B##} ${#A[@]} $(B_C) {a} «${var.x}» «${{ env.X }}» «{{ x }}» --ip=«NODE_IP» --a=«<b>» <in>out; export A_B",
	},
}

func TestReplace(t *testing.T) {
	for syntax, wants := range samples {
		for _, want := range wants {
			content := strings.NewReplacer("«", "", "»", "").Replace(want)
			var r Replacer
			text := r.Replace(textOf(content), syntax)
			if got := marked(text); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
			if count, _ := ControlFlow(text); count > 0 {
				t.Errorf("%s has control flow", content)
			}
			if restored := r.Restore(text); restored.String() != content || !restored.Literal() {
				t.Errorf("%s is restored as %s", content, restored)
			}
		}
	}
}

func TestEscapedReferenceIsLeftToTheShell(t *testing.T) {
	var r Replacer
	if got := r.Replace(textOf("run $${IMAGE} $$X"), Shell).String(); got != "run ${IMAGE} $$X" {
		t.Errorf("got %s", got)
	}
}

func TestOneVariableGivesEqualHoles(t *testing.T) {
	var r Replacer
	words := r.Replace(textOf("${DIR} $DIR $${DIR} ${DIR:=/x} {DIR} ${OTHER}"), Data).Split(" ")
	for i, word := range words {
		if equal := word.String() == words[0].String(); equal != (i < len(words)-1) {
			t.Errorf("%s: equal is %t", word.Span(), equal)
		}
	}
}

func TestOtherHolesStay(t *testing.T) {
	var r Replacer
	text := sourcetest.Text("test", "«NODE_IP» ${X}")
	if got := r.Restore(r.Replace(text, Data)); got.String() != text.String() {
		t.Errorf("got %q", got)
	}
}

func TestControlFlow(t *testing.T) {
	for _, statement := range []string{
		"{{ if .a }}", "{{- range $x := .y -}}", "{{end}}", "{{#each a}}", "{% for a in b %}", "%{ if a }", "%{~ endfor ~}", "<% if a -%>", "#@ if a:",
	} {
		var r Replacer
		count, first := ControlFlow(r.Replace(textOf("a: {{ ifname }}\n"+statement+"\n"), Data))
		if count != 1 || first.String() != statement {
			t.Errorf("%s: %d statements, the first %q", statement, count, first)
		}
	}
}

func TestOutsideBlocks(t *testing.T) {
	for content, want := range map[string]string{
		"a: 1\n{{ if x }}\nb: 2\n{{ else }}\n{{ range y }}c{{ end }}\n{{ end }}\nd: 3": "a: 1\n${block}\nd: 3",
		"a=x{% if y %},z{% endif %} b":                        "a=x${block} b",
		"run \\\n%{ if x }\n --a \\\n%{ endif }\n --b":        "run \\\n${block} \\\n --b",
		"{{ if x }}\nkind: A\n{{#if y}}b{{/if}}\n{{ end }}":   "\nkind: A\n${block}\n",
		"{{ if x }}\nkind: A\n{{ else }}\nkind: B\n{{ end }}": "${block}",
		"{{ if x }}a":          "",
		"a{{ end }}":           "",
		"<% if x %>a<% end %>": "",
	} {
		var r Replacer
		text, ok := OutsideBlocks(r.Replace(textOf(content), Data))
		if got := source.Display(text.String()); ok != (want != "") || ok && got != want {
			t.Errorf("%q gave %q and %t, want %q", content, got, ok, want)
		}
	}
}

func TestNamesSetting(t *testing.T) {
	for _, test := range []struct {
		name, setting string
		want          bool
	}{
		{"KUBE_PROXY_MODE", "mode", true},
		{"CGROUPDRIVER", "cgroupDriver", true},
		{"AUTHZ_MODES", "authorization-mode", true},
		{"TLS_CIPHER_LIST", "tlsCipherSuites", true},
		{"VERSION_TLS12", "tlsMinVersion", false},
		{"NO_SWAP", "memorySwap.swapBehavior", false},
		{"INTERNAL_IP", "kubelet-preferred-address-types", false},
	} {
		if got := NamesSetting(test.name, test.setting); got != test.want {
			t.Errorf("%s for %s: got %t", test.name, test.setting, got)
		}
	}
}

func TestMarkers(t *testing.T) {
	for content, want := range map[string]string{
		"text = text.replace(a, b)\nspec = item.get('spec', {})":           "",
		`sed -i "s/qwerty/$1/; s|<node-ip>|$IP|g" /root/join.yaml`:         "qwerty@/root/join.yaml node-ip@/root/join.yaml",
		`sed s/join_token/abc/ in`:                                         "join_token@",
		`x = replace(replace(file("a"), "one", var.a), "two", "${var.b}")`: "one@ two@",
		"x = replace(\n  file(\"a\"),\n  \"one\",\n  var.a,\n)":            "one@",
		`sed -i s/cgroupfs/systemd/ a`:                                     "",
		`sed -i "s/false/$A/; s/port: old/port: $B/" a`:                    "",
		`x = replace(var.a, "old", "new")`:                                 "",
		`# sed -i "s/qwerty/$1/" a`:                                        "",
	} {
		var got []string
		for marker := range Markers(content) {
			got = append(got, marker.Word+"@"+marker.File)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", content, got, want)
		}
	}
}

func TestSubstituted(t *testing.T) {
	for content, want := range map[string]string{
		`sed -e "s|A_B|$x|g" -e 's/mode: C_D/E_F/'`: "A_B C_D",
		"- replace:\n    regexp: '^A_B'\n":          "A_B",
		`text.replace("A_B", C_D)`:                  "A_B",
		`replace(file("a.yaml"), "A_B", var.x)`:     "A_B",
		"export A_B=C_D\n  \"E_F\": 1":              "A_B E_F",
		`echo "${text//A_B/C_D}"`:                   "A_B",
		"policy: A_B\n--gates=C_D=true":             "",
	} {
		if got := strings.Join(slices.Collect(Substituted(content)), " "); got != want {
			t.Errorf("%s: got %q, want %q", content, got, want)
		}
	}
}

func FuzzReplace(f *testing.F) {
	for syntax, contents := range samples {
		for _, content := range contents {
			f.Add(strings.NewReplacer("«", "", "»", "").Replace(content), uint8(syntax))
		}
	}
	f.Fuzz(func(t *testing.T, content string, syntax uint8) {
		var r Replacer
		original := textOf(content)
		text := r.Replace(original, Syntax(syntax%3))
		_, first := ControlFlow(text)
		outside, _ := OutsideBlocks(text)
		sourcetest.Inside(t, text.Span(), first, outside.Span())
		if restored := r.Restore(text); Syntax(syntax%3) == Data && original.Known() && restored.String() != original.String() {
			t.Errorf("%q is restored as %q", content, restored)
		}
	})
}
