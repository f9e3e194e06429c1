package pipeline_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/pipeline"
	"github.com/kubevet/kubevet/engine/internal/testkit/checktest"
)

// files returns an archive of each path with the content that follows it.
func files(pairs ...string) (archive string) {
	for pair := range slices.Chunk(pairs, 2) {
		archive += "-- " + pair[0] + " --\n" + pair[1] + "\n"
	}
	return archive
}

// faults drops the findings about flags that still work.
func faults(result pipeline.Result) pipeline.Result {
	result.Findings = slices.DeleteFunc(result.Findings, func(f judge.Finding) bool { return f.Rule == "deprecated-flag" })
	return result
}

func hierarchy(paths ...string) string {
	lines := []string{"version: 5", "hierarchy:"}
	for _, path := range paths {
		lines = append(lines, fmt.Sprintf("- {name: %q, path: %[1]q}", path))
	}
	return files("hiera.yaml", strings.Join(lines, "\n"))
}

const (
	kubeletClass = "modules/k8s/manifests/kubelet.pp"
	prodData     = "data/clusters/prod.yaml"
	workerData   = "data/roles/worker.yaml"
	commonData   = "data/common.yaml"
	sitePP       = "manifests/site.pp"

	typo    = "k8s::kubelet::args: --nonsense"
	removed = "k8s::kubelet::args: --network-plugin=cni"
	sound   = "k8s::kubelet::args: --v=2"
)

var (
	k8sModule = files(
		"modules/k8s/manifests/init.pp", "class k8s (String $version = '1.20.0') {}",
		kubeletClass, "class k8s::kubelet ($args = '', $more = '') {\n  file { '/etc/default/kubelet': content => \"KUBELET_EXTRA_ARGS=${args} ${more}\\n\" }\n}",
		"modules/k8s/manifests/scheduler.pp",
		"class k8s::scheduler ($args = '') {\n  file { '/etc/default/kube-scheduler': content => \"KUBE_SCHEDULER_ARGS=${args}\\n\" }\n}")
	usualLevels = hierarchy("nodes/%{trusted.certname}.yaml", "roles/%{::role}.yaml", "clusters/%{cluster}.yaml", "os/%{facts.os.family}.yaml", "common.yaml")
)

// clusters returns the data of prod on 1.30, and of old on 1.22.
func clusters(prod, old string) string {
	return files(prodData, "k8s::version: 1.30.1\n"+prod, "data/clusters/old.yaml", "k8s::version: 1.22.3\n"+old)
}

func TestHieraLevels(t *testing.T) {
	for name, c := range map[string]struct {
		files string
		want  []string
	}{
		"a cluster's fault":        {clusters(typo, sound), []string{prodData + " error unknown-flag…in cluster prod."}},
		"each on its own version":  {clusters(sound, removed), nil},
		"common, on one version":   {clusters("", "") + files(commonData, removed), []string{commonData + " error removed-flag…in cluster prod."}},
		"common, on both":          {clusters("", "") + files(commonData, typo), []string{commonData + " error unknown-flag…in cluster old and cluster prod."}},
		"a default that none uses": {clusters(sound, sound) + files(commonData, typo), nil},
		"two clusters never meet":  {clusters("k8s::kubelet::args: --v=1", "k8s::kubelet::more: --v=2"), nil},
		"a cluster without values": {
			clusters(sound, sound) + files(commonData, "k8s::version: 1.30.1\n"+typo, "data/clusters/search.yaml", "elastic::heap: 1g"),
			[]string{commonData + " warning unknown-flag…does not apply."},
		},
		"a single exception": {
			files(commonData, "k8s::version: 1.30.1\n"+removed, "data/clusters/old.yaml", "k8s::version: 1.22.3"),
			[]string{commonData + " warning removed-flag…when data/clusters/old.yaml does not apply."},
		},
		"a role's fault in any cluster": {clusters("", "") + files(workerData, typo), []string{workerData + " error unknown-flag…on role worker."}},
		"a role's fault in one cluster": {
			clusters("", "") + files(workerData, removed), []string{workerData + " warning removed-flag…when role worker is in cluster prod."},
		},
		"a role in the only cluster": {
			files(prodData, "k8s::version: 1.30.1", workerData, removed), []string{workerData + " error removed-flag…in cluster prod (role worker)."},
		},
		"a host that may mend it": {
			clusters(typo, "") + files("data/nodes/n1.yaml", sound), []string{prodData + " warning unknown-flag…when data/nodes/n1.yaml does not apply."},
		},
		"a host that cannot mend it": {
			clusters(typo, "") + files("data/nodes/n1.yaml", "k8s::kubelet::more: --v=2"), []string{prodData + " error unknown-flag…in cluster prod."},
		},
		"examples are no hosts": {
			clusters(typo, "") + files("data/nodes/example.yaml", sound, "data/clusters/_template.yaml", "k8s::kubelet::more: --garbage"),
			[]string{prodData + " error unknown-flag…in cluster prod."},
		},
		"a weaker file cannot mend it": {clusters(typo, "") + files("data/os/Debian.yaml", sound), []string{prodData + " error unknown-flag…in cluster prod."}},
		"a system that may mend it": {
			files(commonData, typo, "data/os/Debian.yaml", sound), []string{commonData + " warning unknown-flag…when data/os/Debian.yaml does not apply."},
		},
		"a system that no host need have": {
			clusters("", "") + files("data/os/Debian.yaml", typo), []string{"data/os/Debian.yaml warning unknown-flag…when data/os/Debian.yaml applies."},
		},
		"a default of another role's class": {
			files(commonData, "k8s::scheduler::args: --nonsense", workerData, sound, "data/roles/master.yaml", "k8s::scheduler::args: --v=2"),
			[]string{commonData + " warning unknown-flag…does not apply."},
		},
		"node definitions tell the cluster": {
			clusters(removed, "") + files("data/nodes/p1.yaml", sound, sitePP,
				"node 'p1', 'p2', p3.example.com { $cluster = 'prod' include k8s::kubelet }\nnode /^o\\d/ { $cluster = 'old' include k8s::kubelet }"),
			[]string{prodData + " error removed-flag…in cluster prod (p2 and p3.example.com)."},
		},
		"a host's data tells the cluster": {
			clusters("", "") + files(sitePP, "$cluster = lookup('cluster')\ninclude k8s::kubelet",
				"data/nodes/a.yaml", "cluster: prod\n"+removed, "data/nodes/b.yaml", "cluster: old\n"+removed),
			[]string{"data/nodes/a.yaml error removed-flag…in cluster prod (a)."},
		},
		"a host's name tells the cluster": {
			clusters("", "") + files(sitePP, "$cluster = $trusted['certname'].split('-')[0]\ninclude k8s::kubelet",
				"data/nodes/prod-1.yaml", removed, "data/nodes/old-1.yaml", removed),
			[]string{"data/nodes/prod-1.yaml error removed-flag…in cluster prod (prod-1)."},
		},
		"a host on its own version": {
			clusters("", removed) + files("data/nodes/o2.yaml", "k8s::version: 1.24.0", sitePP, "node o1, o2 { $cluster = 'old' include k8s::kubelet }"),
			[]string{"data/clusters/old.yaml error removed-flag…in cluster old (o2)."},
		},
		"a host without the class": {
			files("data/nodes/db.yaml", typo, sitePP, "node db { include postgres }\nnode default { include k8s::kubelet }"),
			[]string{"data/nodes/db.yaml warning unknown-flag…when data/nodes/db.yaml applies."},
		},
		"a role without the class": {
			files("data/roles/db.yaml", typo, workerData, "k8s::kubelet::more: --garbage", sitePP, `include "role::${facts['role']}"`,
				"modules/role/manifests/db.pp", "class role::db { include postgres }", "modules/role/manifests/worker.pp", "class role::worker { include k8s::kubelet }"),
			[]string{"data/roles/db.yaml warning unknown-flag…applies.", workerData + " error unknown-flag…on role worker."},
		},
		"classes from the data": {
			files("data/roles/db.yaml", "classes: [postgres]\n"+typo, workerData, "classes: [k8s::kubelet]\nk8s::kubelet::more: --garbage",
				commonData, "classes: [ntp]", sitePP, "lookup('classes', Array, 'unique').include"),
			[]string{"data/roles/db.yaml warning unknown-flag…applies.", workerData + " error unknown-flag…on role worker."},
		},
		"classes by a fact": {
			files("data/roles/db.yaml", typo, sitePP, "case $role {\n  'db': { include postgres }\n  default: { include k8s::kubelet }\n}"),
			[]string{"data/roles/db.yaml warning unknown-flag…applies."},
		},
		"classes from elsewhere": {files(workerData, typo, sitePP, "node default {}"), []string{workerData + " error unknown-flag…on role worker."}},
		"a class that nothing includes": {
			clusters("k8s::scheduler::args: --nonsense", "") + files(sitePP, "include k8s::kubelet"), []string{prodData + " warning unknown-flag…when some host gets it."},
		},
		"each host's own declaration": {
			clusters("", "") + files(sitePP, "node p { $cluster = 'prod' class { 'k8s::kubelet': args => '--v=2' } }\n"+
				"node o { $cluster = 'old' class { 'k8s::kubelet': args => '--network-plugin=cni' } }"),
			nil,
		},
		"a branch for one cluster": {
			clusters("", "") + files("modules/k8s/manifests/legacy.pp",
				"class k8s::legacy { if $facts['cluster'] == 'old' { file { '/etc/sysconfig/kubelet': content => \"KUBELET_EXTRA_ARGS=--network-plugin=cni\\n\" } } }"),
			nil,
		},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, faults(checktest.Run(t, checktest.Options(t, "", usualLevels+k8sModule+c.files))), c.want...)
		})
	}
}

func TestHieraLayouts(t *testing.T) {
	for name, c := range map[string]struct {
		files string
		want  []string
	}{
		"roles within clusters": {
			hierarchy("%{cluster}/%{role}.yaml", "%{cluster}/common.yaml") + k8sModule + files(
				"data/prod/common.yaml", "k8s::version: 1.30.1", "data/prod/worker.yaml", removed, "data/old/common.yaml", "k8s::version: 1.22.1", "data/old/worker.yaml", removed),
			[]string{"data/prod/worker.yaml error removed-flag…in cluster prod (role worker)."},
		},
		"environments beside the common file": {
			hierarchy("%{environment}.yaml", "common.yaml") + k8sModule + files(commonData, removed, "data/live.yaml", "k8s::version: 1.30.1", "data/test.yaml", "k8s::version: 1.22.1"),
			[]string{commonData + " error removed-flag…in cluster live."},
		},
		"two levels in one folder": {
			hierarchy("%{role}.yaml", "%{datacenter}.yaml") + k8sModule + files("data/a.yaml", typo),
			[]string{"data/a.yaml warning unknown-flag…when data/a.yaml applies."},
		},
		"version 3": {
			files("hiera.yaml", ":hierarchy:\n- 'dc/%{::datacenter}'\n- common\n:yaml:\n  :datadir: /etc/puppet/hieradata", "hieradata/dc/ams.yaml", typo, "hieradata/dc/fra.yaml", sound) + k8sModule,
			[]string{"hieradata/dc/ams.yaml error unknown-flag…in cluster ams."},
		},
		"environments that share a module": {
			k8sModule + files(
				"environments/live/hiera.yaml", "version: 5\nhierarchy: [{name: c, path: common.yaml}]", "environments/live/data/common.yaml", "k8s::version: 1.30.1\n"+removed,
				"environments/test/hiera.yaml", "version: 5\nhierarchy: [{name: c, path: common.yaml}]", "environments/test/data/common.yaml", "k8s::version: 1.22.1\n"+removed),
			[]string{"environments/live/data/common.yaml error removed-flag…in cluster live."},
		},
		"a backend of the site's own": {
			strings.Replace(usualLevels, `path: "common.yaml"`, "path: common, lookup_key: site::expand", 1) + k8sModule + files(prodData, typo),
			[]string{prodData + " warning unknown-flag…applies."},
		},
		"a module that is not in the tree": {
			usualLevels + clusters("", "") + files(commonData, "k8s::node::kubelet::arguments: {network_plugin: cni}"),
			[]string{commonData + " error removed-flag…in cluster prod."},
		},
		"a version that no class of the module reads": {
			usualLevels + files(kubeletClass, "class k8s::kubelet { file { '/etc/default/kubelet': content => \"KUBELET_EXTRA_ARGS=--network-plugin=cni\\n\" } }",
				prodData, "profile::packages::kubernetes_version: 1.30.1", "data/clusters/old.yaml", "profile::packages::kubernetes_version: 1.22.1"),
			[]string{kubeletClass + " error removed-flag…in cluster prod."},
		},
	} {
		t.Run(name, func(t *testing.T) { expect(t, faults(checktest.Run(t, checktest.Options(t, "", c.files))), c.want...) })
	}
}

func TestAHieraFileSelectsItsCluster(t *testing.T) {
	options := checktest.Options(t, "", usualLevels+k8sModule+clusters("", "")+files(commonData, typo))
	options.Selected = func(path string) bool { return path == prodData }
	expect(t, faults(checktest.Run(t, options)), commonData+" error unknown-flag…in cluster prod.")
}

func TestFileLine(t *testing.T) {
	const (
		manifest = "modules/k8s/manifests/init.pp"
		written  = "file { '/etc/default/kubelet': content => \"KUBELET_EXTRA_ARGS=--nonsense\\n\" }\n"
		edit     = "file_line { 'args': path => '/etc/default/kubelet', "
	)
	for name, c := range map[string]struct {
		resources string
		want      []string
	}{
		"adds a fault":    {edit + "line => 'KUBELET_EXTRA_ARGS=--garbage' }", []string{manifest + " error unknown-flag: There is no flag --garbage…"}},
		"mends a fault":   {edit + "line => 'KUBELET_EXTRA_ARGS=--v=2', match => '^KUBELET_EXTRA' }\n" + written, nil},
		"removes a fault": {written + edit + "ensure => absent, match => 'nonsense', match_for_absence => true }", nil},
		"removes no more": {edit + "ensure => absent, line => 'KUBELET_EXTRA_ARGS=--garbage' }", nil},
		"leaves a fault":  {written + edit + "line => 'OTHER=1' }", []string{manifest + " error unknown-flag: There is no flag --nonsense…"}},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, checktest.Run(t, checktest.Options(t, "1.34", files(manifest, "class k8s {\n"+c.resources+"\n}"))), c.want...)
		})
	}
}

func TestCostlyNodesBecomeVariants(t *testing.T) {
	const loop = "$n = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]\n$work = $n.map |$a| { $n.map |$b| { $n.map |$c| { $n.map |$d| { $d } } } }\n"
	archive := usualLevels + files("data/nodes/a.yaml", typo, kubeletClass,
		"class k8s::kubelet ($args = '') {\n"+loop+"file { '/etc/default/kubelet': content => \"KUBELET_EXTRA_ARGS=${args} --v=${work.size}\\n\" }\n}",
		sitePP, "include k8s::kubelet")
	expect(t, checktest.Run(t, checktest.Options(t, "1.34", archive)), "data/nodes/a.yaml error unknown-flag…on a.")
	var others []string
	for n := range 1000 {
		others = append(others, fmt.Sprintf("data/nodes/n%d.yaml", n), "ntp::server: a")
	}
	expect(t, checktest.Run(t, checktest.Options(t, "1.34", archive+files(others...))), "data/nodes/a.yaml warning unknown-flag…applies.")
}
