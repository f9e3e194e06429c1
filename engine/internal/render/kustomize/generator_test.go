package kustomize

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// generator makes trees of three kustomizations and a component. Most of them build.
type generator struct {
	*rand.Rand
	files map[string]string
}

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) maybe(percent int, text string) string {
	if g.IntN(100) < percent {
		return text
	}
	return ""
}

func (g generator) scalar() string {
	return g.pick("a", "b-c", "1", `"2"`, "true", `"false"`, "yes", "1.5", `'x: y'`, `"${VAR}"`, "$VAR", "10s", `"A=true,B=false"`, `"tab\there"`, "0x1f", `""`, "é", "-v", `"# no comment"`)
}

func (g generator) script(indent string) string {
	// kustomize adds a line end before an indented line of a folded scalar, which is a bug in its YAML library.
	style := g.pick("|", "|-", ">", "|+")
	return style + "\n" + indent + "first line\n" + g.maybe(30, "\n") + indent + g.pick(strings.Repeat(" ", 2*strings.Count(style, "|"))+"second: line", "kind: A", "# third") + "\n"
}

func (g generator) workload() string {
	return `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {tier: front, size: "1"}
` + g.maybe(20, "  annotations: {}\n") + `spec:
` + g.maybe(50, "  replicas: 1\n") + g.maybe(20, "  paused:\n") + g.maybe(20, "  strategy: null\n") + `  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      serviceAccountName: web
      containers:
      - name: main
        image: ` + g.pick("registry.k8s.io/kube-scheduler:v1.30.1", "registry.k8s.io/kube-scheduler", "registry.k8s.io/kube-scheduler:v1@sha256:ab") + `
        command: [kube-scheduler, "--v=2", --leader-elect=false]
        args:
        - --name=$(NAME)
        - ` + g.pick("--a=b", "$$(KEPT)", "$(NAME)") + `
        env:
        - {name: A, value: "1"}
        - name: B
          valueFrom: {configMapKeyRef: {name: settings, key: a}}
        volumeMounts:
        - {name: config, mountPath: /etc/config}
      - name: side
        image: localhost:5000/side:1
      volumes:
      - name: config
        configMap: {name: settings}
      - name: token
        secret: {secretName: token}
`
}

func (g generator) controlPlane() string {
	return `apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlane
metadata:
  name: cp
  annotations: {role: main}
spec:
  version: v1.30.4
  machineTemplate:
    infrastructureRef: {kind: Machines, name: machines}
  kubeadmConfigSpec:
    clusterConfiguration:
      apiServer:
        extraArgs: &args
          a: ` + g.scalar() + `
          b: ` + g.scalar() + `
      scheduler:
        extraArgs: ` + g.pick("{}", "{c: 1}", "*args") + `
    files:
    - path: /one
      content: ` + g.script("        ") + `    - {path: /two, content: x}
---
apiVersion: infrastructure.example.org/v1
kind: Machines
metadata: {name: machines}
spec: {size: ` + g.scalar() + `}
`
}

const accounts = `apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: web}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: web}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: web}
subjects:
- {kind: ServiceAccount, name: web}
- {kind: ServiceAccount, name: default, namespace: other}
---
apiVersion: v1
kind: Service
metadata:
  name: web
  annotations: {config.kubernetes.io/local-config: "%s"}
spec:
  ports: [{port: 80}]
`

func (g generator) strategicPatch() (kind, text string) {
	const header = "apiVersion: %s\nkind: %s\nmetadata:\n  name: %s\n%s"
	metadata := g.maybe(30, "  labels: {size: "+g.pick("2", `"3"`, "null")+"}\n")
	if g.IntN(2) == 0 {
		return "KubeadmControlPlane", fmt.Sprintf(header, "controlplane.cluster.x-k8s.io/v1beta1", "KubeadmControlPlane", "cp", metadata) + "spec:\n" + g.pick(
			"  version: v1.34.1\n",
			"  kubeadmConfigSpec:\n    files:\n    - path: /three\n      content: "+g.script("        "),
			"  kubeadmConfigSpec:\n    clusterConfiguration:\n      apiServer:\n        extraArgs:\n          "+g.pick("a", "b", "c")+": "+g.pick(g.scalar(), "null")+"\n",
			"  kubeadmConfigSpec:\n    clusterConfiguration:\n      apiServer: {$patch: "+g.pick("replace", "delete", "merge")+", certSANs: [a]}\n",
			"  kubeadmConfigSpec:\n    joinConfiguration: {nodeRegistration: {name: a, taints: null}}\n",
			"  kubeadmConfigSpec:\n    clusterConfiguration: {"+g.pick("scheduler: {extraArgs: [a]}", "etcd: {}", "scheduler: null")+"}\n",
		)
	}
	return "Deployment", fmt.Sprintf(header, "apps/v1", "Deployment", "web", metadata) + "spec:\n  template:\n    spec:\n" + g.pick(
		"      containers:\n      - name: main\n        args: [--v=4]\n",
		"      containers:\n      - {name: new, image: new}\n      - {name: side, image: other}\n",
		"      containers:\n      - {name: side, $patch: "+g.pick("delete", "replace")+"}\n",
		"      containers:\n      - name: main\n        env:\n        - {name: "+g.pick("A", "B", "C")+", value: "+g.scalar()+"}\n",
		"      containers:\n      - name: main\n        volumeMounts:\n        - {name: more, mountPath: "+g.pick("/etc/config", "/more")+"}\n",
		"      volumes:\n      - $patch: replace\n      - {name: only, emptyDir: {}}\n",
		"      volumes:\n      - {name: config, configMap: null, emptyDir: {}}\n",
		"      volumes: []\n      serviceAccountName: null\n",
		"      initContainers:\n      - {name: first, image: registry.k8s.io/kube-scheduler:v1, env: null}\n",
	)
}

func (g generator) jsonPatch() (kind, text string) {
	const args, command = "/spec/kubeadmConfigSpec/clusterConfiguration/apiServer/extraArgs/", "/spec/template/spec/containers/0/command/"
	if g.IntN(2) == 0 {
		return "KubeadmControlPlane", g.pick(
			"- op: "+g.pick("add", "replace")+"\n  path: "+args+g.pick("a", "c", "d~1e")+"\n  value: "+g.scalar()+"\n",
			"- {op: remove, path: "+args+g.pick("a", "b", "b", "c")+"}\n",
			"- op: add\n  path: /spec/kubeadmConfigSpec/files/"+g.pick("-", "0")+"\n  value:\n    path: /four\n    content: "+g.script("      "),
			`[{"op": "`+g.pick("copy", "move")+`", "from": "/spec/machineTemplate", "path": "/spec/other"}]`+"\n",
			"- {op: test, path: /spec/version, value: v1.30.4}\n- {op: replace, path: /spec/version, value: v1.31.0}\n",
		)
	}
	return "Deployment", "- op: " + g.pick("add", "replace", "remove") + "\n  path: " + command + g.pick("0", "1", "-1") + "\n  value: --b=c\n"
}

func (g generator) target(kind string) string {
	if kind == "Deployment" {
		return g.pick("{kind: Deployment}", "{name: web, group: apps}", "{labelSelector: 'tier in (front, back)'}", "{kind: Dep.*, labelSelector: '!other,tier!=back'}", "{name: nothing}")
	}
	return g.pick("{kind: KubeadmControlPlane}", "{name: '.*cp.*'}", "{annotationSelector: role=main}", "{group: controlplane.cluster.x-k8s.io, version: v1beta1, namespace: default}")
}

func indented(text, indent string) string {
	return indent + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+indent) + "\n"
}

func (g generator) file(folder, content string) string {
	name := fmt.Sprintf("f%d.yaml", len(g.files))
	g.files[folder+"/"+name] = content
	return name
}

func (g generator) patchEntry(folder, text, target string) string {
	entry := "- patch: |\n" + indented(text, "    ")
	if g.IntN(2) == 0 {
		entry = "- path: " + g.file(folder, text) + "\n"
	}
	if target != "" {
		entry += "  target: " + target + "\n"
	}
	return entry
}

func (g generator) patches(folder string) (text string) {
	for range 1 + g.IntN(2) {
		if kind, patch := g.strategicPatch(); g.IntN(2) == 0 {
			text += g.patchEntry(folder, patch, g.maybe(50, g.target(kind)))
		} else {
			kind, patch = g.jsonPatch()
			text += g.patchEntry(folder, patch, g.target(kind))
		}
	}
	return text
}

func (g generator) replacement() string {
	return "- source: " + g.pick(
		"{kind: KubeadmControlPlane, fieldPath: spec.version}", "{kind: Machines}", "{kind: ConfigMap, name: settings, fieldPath: data.a}",
		"{kind: KubeadmControlPlane, fieldPath: spec.version, options: {delimiter: '.', index: 1}}", "{kind: Deployment, fieldPath: 'spec.template.spec.containers.[name=main].image'}",
	) + "\n  targets:\n  - " + g.pick(
		"select: {kind: Deployment}\n    fieldPaths: ['spec.template.spec.containers.[name=main].image']\n    options: {delimiter: ':', index: 1}",
		"select: {kind: Deployment}\n    fieldPaths: ['spec.template.spec.containers.*.env.[name=NEW].valueFrom.fieldRef.fieldPath']\n    options: {create: true}",
		"select: {name: web}\n    reject: [{kind: Service}]\n    fieldPaths: ['metadata.annotations.[a.b/c]']\n    options: {create: true}",
		"select: {kind: KubeadmControlPlane}\n    fieldPaths: [spec.kubeadmConfigSpec.files.0.path]",
	) + "\n"
}

// changes returns the part of a kustomization that changes resources.
func (g generator) changes(folder string) string {
	_, strategic := g.strategicPatch()
	kind, operations := g.jsonPatch()
	name := map[string]string{"Deployment": "web", "KubeadmControlPlane": "cp"}[kind]
	parts := []string{
		g.maybe(70, "patches:\n"+g.patches(folder)),
		g.maybe(15, "patchesStrategicMerge:\n- "+g.file(folder, strategic)+"\n"),
		g.maybe(15, "patchesJson6902:\n"+g.patchEntry(folder, operations, "{kind: "+kind+", name: "+name+"}")),
		g.maybe(20, "namespace: "+g.pick("one", "two")+"\n"),
		g.maybe(25, "namePrefix: "+g.pick("p-", "q-")+"\n"),
		g.maybe(15, "nameSuffix: -s\n"),
		g.maybe(15, "commonLabels: {team: a}\n"),
		g.maybe(15, "labels:\n- pairs: {zone: '1'}\n  "+g.pick("includeSelectors", "includeTemplates")+": "+g.pick("true", "false")+"\n"),
		g.maybe(15, "commonAnnotations: {note: 'true'}\n"),
		g.maybe(15, "replicas: [{name: web, count: 3}]\n"),
		g.maybe(30, "images:\n- name: "+g.pick("registry.k8s.io/kube-scheduler", "localhost:5000/side")+"\n  "+g.pick("newTag: v1.34.1", "newName: mirror/it", "digest: sha256:cd")+"\n"),
		g.maybe(25, "replacements:\n"+g.pick(g.replacement(), "- path: "+g.file(folder, g.replacement())+"\n")),
		g.maybe(15, "transformers:\n- "+g.file(folder, "apiVersion: builtin\nmetadata: {name: t, namespace: three}\n"+g.pick(
			"kind: PrefixSuffixTransformer\nprefix: t-\nfieldSpecs: [{kind: Machines, path: metadata/name}]\n",
			"kind: LabelTransformer\nlabels: {by: t}\nfieldSpecs: [{path: metadata/labels, create: true}]\n",
			"kind: NamespaceTransformer\nunsetOnly: true\nsetRoleBindingSubjects: allServiceAccounts\n",
			"kind: PatchTransformer\ntarget: {kind: "+kind+"}\npatch: |\n"+indented(operations, "  "),
		))+"\n"),
	}
	if !strings.HasSuffix(folder, "base") {
		parts = append(parts, g.maybe(25, "configMapGenerator:\n- name: settings\n  behavior: "+g.pick("merge", "replace")+"\n  literals: [a=other, c='3']\n"))
	}
	return strings.Join(parts, "")
}

// tree adds a tree below a folder, whose outermost kustomization is in FOLDER/top.
func (g generator) tree(root string) {
	base := root + "/base"
	resources := []string{g.file(base, g.workload()), g.file(base, g.controlPlane()), g.file(base, fmt.Sprintf(accounts, g.pick("true", "false")))}
	g.Shuffle(len(resources), func(i, j int) { resources[i], resources[j] = resources[j], resources[i] })
	g.files[base+"/settings.env"] = "# comment\n  b=two words \r\nempty\n"
	g.files[base+"/kustomization.yaml"] = "resources: [" + strings.Join(resources, ", ") + "]\n" +
		"configMapGenerator:\n- name: settings\n  literals: ['a=" + g.pick("1", `"<b>"`, "c=d") + "']\n" + g.maybe(50, "  envs: [settings.env]\n") +
		g.maybe(50, "  files: ["+g.maybe(50, "key=")+g.file(base, "kind: A\nlong: "+strings.Repeat("x ", 50)+"\n")+"]\n") +
		"secretGenerator:\n- name: token\n  " + g.pick("literals: [a=b]", "files: ["+resources[0]+"]") + "\n" +
		g.maybe(20, "generatorOptions: {disableNameSuffixHash: "+g.pick("true", "false")+", labels: {made: here}}\n") +
		g.maybe(30, "vars: [{name: NAME, objref: {apiVersion: v1, kind: ServiceAccount, name: web}}]\n") +
		g.maybe(50, "configurations: ["+g.file(base, "nameReference:\n- kind: Machines\n  fieldSpecs: [{kind: KubeadmControlPlane, path: spec/machineTemplate/infrastructureRef/name}]\n")+"]\n") +
		g.changes(base)
	g.files[root+"/part/kustomization.yaml"] = "kind: Component\n" + g.changes(root+"/part") + "configurations: []\n"
	g.files[root+"/middle/kustomization.yaml"] = g.pick("resources", "bases") + ": [../base]\n" + g.changes(root+"/middle")
	g.files[root+"/top/kustomization.yaml"] = "resources: [../" + g.pick("base", "middle") + "]\n" + g.maybe(40, "components: [../part]\n") + g.changes(root+"/top") +
		g.maybe(10, "sortOptions: {order: fifo}\n")
}

// generated returns some trees, and their outermost folders.
func generated(seed uint64, count int) (files map[string]string, tops []string) {
	g := generator{rand.New(rand.NewPCG(seed, 0)), map[string]string{}}
	for i := range count {
		g.tree(fmt.Sprint("t", i))
		tops = append(tops, fmt.Sprint("t", i, "/top"))
	}
	return g.files, tops
}
