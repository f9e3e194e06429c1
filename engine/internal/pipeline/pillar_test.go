package pipeline_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/testkit/checktest"
)

const (
	pillarTop    = "pillar/top.sls"
	prodPillar   = "pillar/prod.sls"
	commonPillar = "pillar/common.sls"
	kubeletState = "/etc/default/kubelet:\n  file.managed:\n  - contents: KUBELET_EXTRA_ARGS={{ pillar.get('args', '') }} {{ pillar.get('more', '') }}"
	onNew        = "kubernetes: {version: 1.30.1}\n"
	onOld        = "kubernetes: {version: 1.22.3}\n"
	oldFlag      = "args: --network-plugin=cni"
	twoTargets   = "base:\n  '*': [common]\n  'prod-*': [prod]\n  'old-*': [old]\n"
)

func pillars(top, common, prod, old string) string {
	return files(pillarTop, top, commonPillar, common, prodPillar, onNew+prod, "pillar/old.sls", onOld+old)
}

func TestSaltTargets(t *testing.T) {
	inProd := []string{commonPillar + " error removed-flag…in cluster prod."}
	for name, c := range map[string]struct {
		files string
		want  []string
	}{
		"a cluster's fault":        {pillars(twoTargets, "", "args: --nonsense", ""), []string{prodPillar + " error unknown-flag…in cluster prod."}},
		"each on its own version":  {pillars(twoTargets, "", "", oldFlag), nil},
		"common, on one version":   {pillars(twoTargets, oldFlag, "", ""), inProd},
		"a default that none uses": {pillars(twoTargets, "args: --nonsense", "args: --v=1", "args: --v=2"), nil},
		"two clusters never meet":  {pillars(twoTargets, "", "args: --v=1", "more: --v=2"), nil},
		"with CRLF":                {strings.ReplaceAll(pillars(twoTargets, oldFlag, "", ""), "]\n", "] # note\r\n"), inProd},
		"the later file wins": {
			pillars("base:\n  'prod-*': [prod]\n  'old-*': [old]\n  '*': [common]", "args: --v=2", "args: --nonsense", ""), nil,
		},
		"by grain":      {pillars("base:\n  '*': [common]\n  'cluster:prod': [{match: grain}, prod]\n  'G@cluster:old': [old]", oldFlag, "", ""), inProd},
		"by expression": {pillars("base:\n  '*': [common]\n  'prod\\d+': [{match: pcre}, prod]\n  'E@old\\d+': [old]", oldFlag, "", ""), inProd},
		"by exclusion":  {pillars("base:\n  '*': [common]\n  'not old*': [prod]\n  'old*': [old]", oldFlag, "", ""), inProd},
		"by Jinja": {
			pillars("base:\n  '*':\n  - common\n{% if grains['cluster'] == 'prod' %}\n  - prod\n{% else %}\n  - old\n{% endif %}", oldFlag, "", ""), inProd,
		},
		"by list": {
			pillars("base:\n  '*': [common]\n  'a,b': [{match: list}, prod]\n  'L@c,d': [old]", oldFlag, "", ""),
			[]string{commonPillar + " error removed-flag…in cluster prod (a and b)."},
		},
		"by node group": {
			pillars("base:\n  '*': [common]\n  live: [{match: nodegroup}, prod]\n  N@spare: [old]", oldFlag, "", "") + files("etc/master", "nodegroups:\n  live: [a, b]\n  spare: 'c*'"),
			[]string{commonPillar + " error removed-flag…in cluster prod (a and b)."},
		},
		"by a computed name": {
			files(pillarTop, "base:\n  '*':\n  - common\n  - clusters.{{ grains.cluster }}", commonPillar, oldFlag, "pillar/clusters/prod.sls", onNew, "pillar/clusters/old/init.sls", onOld), inProd,
		},
		"by a computed include": {
			files(pillarTop, "base: {'*': [common]}", commonPillar, oldFlag+"\ninclude:\n- .sites.{{ salt['grains.get']('site') }}", "pillar/sites/prod.sls", onNew, "pillar/sites/old.sls", onOld), inProd,
		},
		"a file wins over what it includes": {
			pillars(twoTargets, "", "include: [weak]\nargs: --v=2", "") + files("pillar/weak.sls", "args: --nonsense\nmore: --garbage"),
			[]string{"pillar/weak.sls error unknown-flag: There is no flag --garbage…in cluster prod."},
		},
		"a minion in its cluster": {
			pillars(twoTargets+"  prod-1: [own]\n  old-1: [own]", "", "", "") + files("pillar/own.sls", oldFlag),
			[]string{"pillar/own.sls error removed-flag…in cluster prod (prod-1)."},
		},
		"a role in any cluster": {
			pillars(twoTargets+"  G@role:worker: [own]", "", "", "") + files("pillar/own.sls", "args: --nonsense"),
			[]string{"pillar/own.sls error unknown-flag…on G@role:worker."},
		},
		"a role in one cluster": {
			pillars(twoTargets+"  '*-worker': [own]", "", "", "") + files("pillar/own.sls", oldFlag),
			[]string{"pillar/own.sls warning removed-flag…when *-worker is in cluster prod."},
		},
		"a role that may mend it": {
			pillars(twoTargets+"  G@role:worker: [own]", "", "args: --nonsense", "") + files("pillar/own.sls", "args: --v=2"),
			[]string{prodPillar + " warning unknown-flag…when pillar/own.sls does not apply."},
		},
		"a minion of another cluster cannot": {
			pillars(twoTargets+"  old-1: [own]", "", "args: --nonsense", "") + files("pillar/own.sls", "args: --v=2"),
			[]string{prodPillar + " error unknown-flag…in cluster prod."},
		},
		"a file that no target lists": {
			pillars(twoTargets, "", "", "") + files("pillar/spare.sls", "args: --nonsense"), []string{"pillar/spare.sls warning unknown-flag…when pillar/spare.sls applies."},
		},
		"environments": {
			files(pillarTop, "base: {'*': [common]}\nprod: {'*': [k8s]}\nold: {'*': [k8s]}", "pillar/base/common.sls", oldFlag, "pillar/prod/k8s.sls", onNew, "pillar/old/k8s.sls", onOld),
			[]string{"pillar/base/common.sls error removed-flag…in cluster prod."},
		},
		"a top file for each environment": {
			files("pillar/prod/top.sls", "base: {'*': [k8s]}", "pillar/old/top.sls", "base: {'*': [k8s]}", "pillar/prod/k8s.sls", onNew+oldFlag, "pillar/old/k8s.sls", onOld+oldFlag),
			[]string{"pillar/prod/k8s.sls error removed-flag…in cluster prod."},
		},
	} {
		t.Run(name, func(t *testing.T) {
			archive := files("salt/top.sls", "base: {'*': [kubelet]}", "salt/kubelet.sls", kubeletState) + c.files
			expect(t, faults(checktest.Run(t, checktest.Options(t, "", archive))), c.want...)
		})
	}
}

func TestMinionsWithoutAStateHaveNoFaultInIt(t *testing.T) {
	states := files("salt/top.sls", "base: {'prod-*': [node], 'old-*': [database]}", "salt/node.sls", "include: [kubelet]", "salt/kubelet.sls", kubeletState)
	result := checktest.Run(t, checktest.Options(t, "", states+pillars(twoTargets, "", "args: --garbage", "args: --nonsense")))
	expect(t, faults(result), prodPillar+" error unknown-flag…in cluster prod.")
}

func TestEachSaltEnvironmentHasItsOwnStates(t *testing.T) {
	const state = "/etc/default/kubelet:\n  file.managed:\n  - contents: KUBELET_EXTRA_ARGS=--network-plugin=cni"
	common := files("salt/prod/kubelet.sls", state, "salt/old/kubelet.sls", state,
		"pillar/base/top.sls", "prod: {'*': [k8s]}\nold: {'*': [k8s]}", "pillar/prod/k8s.sls", onNew, "pillar/old/k8s.sls", onOld)
	for _, tops := range []string{
		files("salt/base/top.sls", "prod: {'*': [kubelet]}\nold: {'*': [kubelet]}"),
		files("salt/prod/top.sls", "prod: {'*': [kubelet]}", "salt/old/top.sls", "old: {'*': [kubelet]}"),
	} {
		expect(t, faults(checktest.Run(t, checktest.Options(t, "", common+tops))), "salt/prod/kubelet.sls error removed-flag…")
	}
}

func TestAPillarFileSelectsItsCluster(t *testing.T) {
	options := checktest.Options(t, "", files("salt/kubelet.sls", kubeletState)+pillars(twoTargets, "args: --nonsense", "", ""))
	options.Selected = func(path string) bool { return path == prodPillar }
	expect(t, faults(checktest.Run(t, options)), commonPillar+" error unknown-flag…in cluster prod.")
}

func TestSaltEdits(t *testing.T) {
	const (
		written = "env:\n  file.managed:\n  - name: /etc/default/kubelet\n  - contents: KUBELET_EXTRA_ARGS=--nonsense\n"
		edit    = "/etc/default/kubelet:\n  file."
		pod     = "pod:\n  file.managed:\n  - name: /etc/kubernetes/manifests/kube-scheduler.yaml\n  - contents: |\n" +
			"      apiVersion: v1\n      kind: Pod\n      metadata: {name: s}\n      spec:\n        containers:\n        - name: s\n          image: registry.k8s.io/kube-scheduler:v1.34.1\n          command:\n          - kube-scheduler\n          - --master=https://a\n"
		editPod = "/etc/kubernetes/manifests/kube-scheduler.yaml:\n  file."
	)
	garbage := []string{"salt/kubelet.sls error unknown-flag: There is no flag --garbage…"}
	for name, c := range map[string]struct {
		states string
		want   []string
	}{
		"append":             {edit + "append:\n  - text: [KUBELET_EXTRA_ARGS=--garbage]", garbage},
		"replace mends":      {written + edit + "replace:\n  - pattern: nonsense\n  - repl: v=2", nil},
		"replace breaks":     {written + edit + "replace:\n  - pattern: --non\\w+\n  - repl: --garbage", garbage},
		"replace or append":  {edit + "replace:\n  - pattern: ^KUBELET_EXTRA_ARGS=.*\n  - repl: KUBELET_EXTRA_ARGS=--garbage\n  - append_if_not_found: True", garbage},
		"line is replaced":   {written + edit + "line:\n  - mode: replace\n  - match: ^KUBELET\n  - content: KUBELET_EXTRA_ARGS=--garbage", garbage},
		"line is deleted":    {written + edit + "line:\n  - mode: delete\n  - content: nonsense", nil},
		"line is indented":   {pod + editPod + "line:\n  - mode: ensure\n  - after: --master\n  - content: '- --garbage'", garbage},
		"line without a pod": {editPod + "line:\n  - mode: ensure\n  - after: '- kube-scheduler'\n  - content: '- --garbage'", garbage},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, checktest.Run(t, checktest.Options(t, "1.34", files("salt/kubelet.sls", c.states))), c.want...)
		})
	}
}
