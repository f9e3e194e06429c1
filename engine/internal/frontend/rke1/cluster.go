package rke1

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules/suggest"
)

//go:embed tables/facts.tsv
var factsTable string

var facts = distribution.Facts(factsTable)

// The keys of services, in the order of their launches, and their components.
var (
	serviceNames = []string{"kube-api", "kube-controller", "scheduler", "etcd", "kubelet", "kubeproxy"}
	services     = map[string]catalog.Component{
		"kube-api": catalog.APIServer, "kube-controller": catalog.ControllerManager, "scheduler": catalog.Scheduler,
		"etcd": catalog.Etcd, "kubelet": catalog.Kubelet, "kubeproxy": catalog.KubeProxy,
	}
)

// The keys that each service has, and those of one alone. Source: types/rke_types.go.
var (
	commonKeys = strings.Fields("image extra_args extra_args_array extra_binds extra_env win_extra_args win_extra_args_array win_extra_binds win_extra_env")
	ownKeys    = map[string]string{
		"kube-api": "service_cluster_ip_range service_node_port_range pod_security_policy pod_security_configuration always_pull_images " +
			"secrets_encryption_config audit_log admission_configuration event_rate_limit",
		"kube-controller": "cluster_cidr service_cluster_ip_range",
		"etcd":            "external_urls ca_cert cert key path uid gid snapshot retention creation backup_config",
		"kubelet":         "cluster_domain infra_container_image cluster_dns_server fail_swap_on generate_serving_certificate",
	}
)

// defaults holds the values of the keys below services that the facts name.
var defaults = map[string]string{
	"kube-api.service_cluster_ip_range": "10.43.0.0/16", "kube-api.service_node_port_range": "30000-32767",
	"kube-controller.service_cluster_ip_range": "10.43.0.0/16", "kube-controller.cluster_cidr": "10.42.0.0/16",
	"kubelet.cluster_dns_server": "10.43.0.10", "kubelet.cluster_domain": "cluster.local", "kubelet.fail_swap_on": "false",
	"kube-api.audit_log.configuration.path": "/var/log/kube-audit/audit-log.json", "kube-api.audit_log.configuration.format": "json",
	"kube-api.audit_log.configuration.max_age": "30", "kube-api.audit_log.configuration.max_backup": "10", "kube-api.audit_log.configuration.max_size": "100",
}

const stockPlugins = "NamespaceLifecycle,LimitRanger,ServiceAccount,DefaultStorageClass,DefaultTolerationSeconds,MutatingAdmissionWebhook," +
	"ValidatingAdmissionWebhook,ResourceQuota,NodeRestriction,Priority,TaintNodesByCondition,PersistentVolumeClaimResize"

// cluster is one cluster.yml.
type cluster struct {
	distribution.Node
	root *yaml.Node
	// anySpelling says that another program reads the keys first, and may take kube_api or kubeApi for kube-api.
	anySpelling bool
}

func read(d *frontend.Documents, root *yaml.Node, anySpelling bool) bool {
	c := &cluster{root: root, anySpelling: anySpelling}
	version := c.get("kubernetes_version").Text()
	if _, _, tag := naming.SplitImage(c.get("system_images", "kubernetes").Text()); catalog.MinorIn(tag.String()) != 0 {
		version = tag
	}
	from := *distribution.FileOf(d.Reader, d.File, version)
	from.Text = root.Raw
	described := model.NewCluster(c.get("cluster_name").Text(), from.Path)
	described.Version = version
	c.Node = distribution.Node{
		Node: &model.Node{Cluster: described, Name: "nodes"}, Tool: rke1, Remarks: distribution.Remarks{By: "RKE"}, From: &from,
		Anchor: c.entry(root, "services").Key.Span().Or(version.Span()).Or(root.Span()), OwnVersion: true, Facts: facts(), Value: c.value, Holds: c.holds,
	}
	c.checkKeys(c.typed(root, "services", yaml.Map), "services", serviceNames)
	var parts []distribution.Part
	for _, name := range serviceNames {
		if name != "etcd" || len(c.get("services", name, "external_urls").Elements()) == 0 {
			parts = append(parts, c.part(name))
		}
	}
	plan := c.Plan(parts...)
	plan.Launches = func(minor catalog.Minor, _ model.Folders) []*model.Launch {
		launches := c.Launches(minor, parts...)
		launches[0].Remarks = append(launches[0].Remarks, c.removedPolicies(minor)...)
		return launches
	}
	d.Set.Plans = append(d.Set.Plans, plan)
	return true
}

// same reports whether a key as it is written stands for one of cluster.yml.
func (c *cluster) same(written, key string) bool {
	return written == key || c.anySpelling && strings.EqualFold(strings.Join(suggest.Words(written), ""), strings.Join(suggest.Words(key), ""))
}

func (c *cluster) entry(object *yaml.Node, key string) yaml.Entry {
	if at := slices.IndexFunc(object.Members(), func(entry yaml.Entry) bool { return c.same(entry.Key.String(), key) }); at >= 0 {
		return object.Entries[at]
	}
	return yaml.Entry{}
}

// get returns the value at a path. It is nil for a null, and unknown if something that is not in view may set it.
func (c *cluster) get(keys ...string) *yaml.Node {
	node := c.root
	for _, key := range keys {
		next := c.entry(node, key).Value
		if next == nil && distribution.IsOpen(node) {
			return yaml.NewUnknown(source.Span{})
		}
		if node = next; node.Is(yaml.Null) {
			return nil
		}
	}
	return node
}

func (c *cluster) typed(object *yaml.Node, key string, kind yaml.Kind) *yaml.Node {
	return c.Remarks.Get(object, cmp.Or(c.entry(object, key).Key.String(), key), kind, distribution.Refused)
}

// checkKeys remarks on the keys that RKE passes over without a word.
func (c *cluster) checkKeys(object *yaml.Node, place string, known []string) {
	for _, entry := range object.Members() {
		written := entry.Key.String()
		// Rancher's API gives each map a type.
		if slices.ContainsFunc(known, func(key string) bool { return c.same(written, key) }) || c.anySpelling && written == "type" || entry.Value.Is(yaml.Null) {
			continue
		}
		meant, _ := suggest.Nearest(written, slices.Values(known))
		component, _ := naming.Guess(written)
		if at := slices.IndexFunc(known, func(key string) bool { return component != "" && services[key] == component }); at >= 0 {
			meant = known[at]
		}
		switch {
		case place != "services" && services[written] != "":
			c.Remarks.Misplaced(entry.Key, place, distribution.Dropped, "services")
		case place != "services" && meant == "" && len(catalog.FlagHistory(services[strings.TrimPrefix(place, "services.")], written)) > 0:
			c.Remarks.Misplaced(entry.Key, place, distribution.Dropped, "extra_args")
		default:
			c.Remarks.Unknown(entry.Key, place, distribution.Dropped, meant)
		}
	}
}

func (c *cluster) part(name string) distribution.Part {
	all := c.get("services")
	service, place := c.typed(all, name, yaml.Map), "services."+cmp.Or(c.entry(all, name).Key.String(), name)
	c.checkKeys(service, place, slices.Concat(commonKeys, strings.Fields(ownKeys[name])))
	part := distribution.Part{Component: services[name], Anchor: c.entry(all, name).Key.Span(), MountKey: place + ".extra_binds"}
	single := c.typed(service, "extra_args", yaml.Map)
	for _, flag := range single.Members() {
		if flag.Value.Is(yaml.List) || flag.Value.Is(yaml.Map) {
			c.Remarks.Mistyped(flag.Key, "one string, or a list in extra_args_array", distribution.Refused)
		}
	}
	part.FlagMap(place+"."+cmp.Or(c.entry(service, "extra_args").Key.String(), "extra_args"), single)
	repeated := c.typed(service, "extra_args_array", yaml.Map)
	for _, flag := range repeated.Members() {
		c.Remarks.Get(repeated, flag.Key.String(), yaml.List, distribution.Refused)
	}
	part.FlagMap(place+".extra_args_array", repeated)
	part.FlagsOnly = single.Get("config") == nil
	part.Spelling.Settings = map[string]string{}
	for _, fact := range c.Facts {
		if path := strings.Trim(fact.Value, "{}"); fact.Component == part.Component && defaults[path] != "" {
			part.Spelling.Settings[fact.Name] = "services." + path
		}
	}

	binds := c.typed(service, "extra_binds", yaml.List)
	part.MountsOpen = distribution.IsOpen(binds)
	for _, bind := range binds.Elements() {
		fields := bind.Text().Split(":")
		if len(fields) < 2 {
			part.MountsOpen = true
			continue
		}
		readOnly := len(fields) > 2 && slices.Contains(strings.Split(fields[2].String(), ","), "ro")
		part.Mounts = append(part.Mounts, model.Mount{Path: fields[1], Host: fields[0].String(), ReadOnly: readOnly, Span: bind.Span()})
	}
	if part.Component == catalog.Etcd {
		_, _, part.Version = naming.SplitImage(cmp.Or(service.Get("image"), c.get("system_images").Get("etcd")).Text())
	}
	if part.Component == catalog.APIServer {
		part.Config = c.documents(single)
	}
	return part
}

// value returns what a name in the facts stands for: the admission plugins, or the text at a dotted path below services.
func (c *cluster) value(path string) source.Text {
	if path == "plugins" {
		return c.plugins()
	}
	node := c.get(strings.Split("services."+path, ".")...)
	// rke config writes each key that is not set with its zero.
	if node.Is(yaml.Unknown) || node.String() != "" && node.String() != "0" {
		return node.Text()
	}
	return source.Plain(defaults[path])
}

func (c *cluster) plugins() source.Text {
	list := []string{stockPlugins}
	for _, optional := range [][2]string{{"always_pull_images", "AlwaysPullImages"}, {"event_rate_limit.enabled", "EventRateLimit"}} {
		switch on, known := c.holds("kube-api." + optional[0]); {
		case !known:
			return source.Text{}
		case on:
			list = append(list, optional[1])
		}
	}
	return source.Plain(strings.Join(list, ","))
}

// holds tests a condition of the facts. All but three are the path of a switch below services.
func (c *cluster) holds(when string) (holds, known bool) {
	switch when {
	case "rbac":
		mode := c.get("authorization", "mode")
		return mode.String() == "" || mode.String() == "rbac", !mode.Is(yaml.Unknown)
	case "admission":
		if c.get("services", "kube-api", "admission_configuration") != nil {
			return true, true
		}
		when = "kube-api.event_rate_limit.enabled"
	case "audit":
		if c.get("services", "kube-api", "audit_log") == nil {
			return true, true
		}
		when = "kube-api.audit_log.enabled"
	}
	node := c.get(strings.Split("services."+when, ".")...)
	return node.String() == "true", !node.Is(yaml.Unknown) && node.Text().Known()
}

// removedPolicies remarks on pod_security_policy. RKE 1.4 and 1.5 refuse it from Kubernetes 1.25 on, and RKE 1.6, which starts at 1.27, has no such key.
func (c *cluster) removedPolicies(minor catalog.Minor) []model.Remark {
	entry := c.entry(c.get("services", "kube-api"), "pod_security_policy")
	if entry.Value.String() != "true" || minor < 25 {
		return nil
	}
	r, outcome := distribution.Remarks{By: c.Remarks.By}, distribution.Refused
	if minor >= 27 {
		outcome = outcome.Doubted()
	}
	r.Denied(entry.Key, "services.kube-api from Kubernetes 1.25 on", outcome, "pod_security_configuration")
	return r.List
}
