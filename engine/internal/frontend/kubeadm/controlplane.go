package kubeadm

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// When kubeadm changed the flags that it generates.
const (
	firstPort                catalog.Minor = 18
	firstIssuer              catalog.Minor = 20
	lastInsecurePort         catalog.Minor = 21
	lastPort                 catalog.Minor = 22
	lastFilteredModes        catalog.Minor = 29
	firstAuthorizationConfig catalog.Minor = 30
)

const (
	controllerManagerConf = "/etc/kubernetes/controller-manager.conf"
	schedulerConf         = "/etc/kubernetes/scheduler.conf"
)

func (r run) certificates() source.Text {
	dir := r.field(ClusterKind, "certificatesDir")
	// No provider moves the certificates.
	dir.foreign = false
	return dir.or("/etc/kubernetes/pki")
}

// endpoint returns the field that holds this node's address and port.
func (r run) endpoint() field {
	if !r.has(InitKind) && r.has(JoinKind) {
		return r.field(JoinKind, "controlPlane", "localAPIEndpoint")
	}
	return r.field(InitKind, "localAPIEndpoint")
}

func (r run) serviceSubnet() source.Text {
	return r.field(ClusterKind, "networking", "serviceSubnet").or("10.96.0.0/12")
}

// pod completes a static pod from its generated flags and its section of the cluster's configuration.
func (r run) pod(component catalog.Component, section field, generated line) *model.Launch {
	launch := r.launch(component, section.get("extraArgs"), section, r.field(ClusterKind))
	extra := r.extraArgs(section.get("extraArgs"))
	if component == catalog.APIServer && r.minor <= lastFilteredModes {
		extra = filterModes(extra, launch)
	}
	launch.Args = generated.overlaid(extra).words()
	volumes := r.contain(launch, section)
	if component == catalog.Etcd {
		launch.Version = section.get("imageTag").node.Text()
	}
	launch.Env = map[string]source.Text{}
	for _, variable := range section.get("extraEnvs").node.Elements() {
		launch.Env[source.Unguessed(variable.Get("name").Text()).String()] = variable.Get("value").Text()
	}
	if own := r.patches.of(component); len(own) > 0 {
		r.patchPod(launch, section, volumes, own)
	} else if r.patchesUnseen {
		launch.Extent, launch.Why, launch.Container.MountsOpen = model.Likely, "kubeadm patches its manifest", true
	}
	return launch
}

// staticPod returns a component of the control plane.
func (r run) staticPod(component catalog.Component) *model.Launch {
	switch component {
	case catalog.APIServer:
		return r.apiServer()
	case catalog.ControllerManager:
		return r.controllerManager()
	case catalog.Scheduler:
		return r.scheduler()
	default:
		return r.etcd()
	}
}

func (r run) apiServer() *model.Launch {
	section, certificates := r.field(ClusterKind, "apiServer"), r.certificates()
	var flags line
	flags.add("advertise-address", r.endpoint().get("advertiseAddress").orDetected())
	flags.add("secure-port", r.bindPort())
	flags.add("service-cluster-ip-range", r.serviceSubnet())
	flags.fixed(
		"allow-privileged=true", "enable-admission-plugins=NodeRestriction", "enable-bootstrap-token-auth=true",
		"kubelet-preferred-address-types=InternalIP,ExternalIP,Hostname", "requestheader-allowed-names=front-proxy-client",
		"requestheader-extra-headers-prefix=X-Remote-Extra-", "requestheader-group-headers=X-Remote-Group",
		"requestheader-username-headers=X-Remote-User",
	)
	flags.under(certificates,
		"client-ca-file=ca.crt", "tls-cert-file=apiserver.crt", "tls-private-key-file=apiserver.key",
		"kubelet-client-certificate=apiserver-kubelet-client.crt", "kubelet-client-key=apiserver-kubelet-client.key",
		"proxy-client-cert-file=front-proxy-client.crt", "proxy-client-key-file=front-proxy-client.key",
		"requestheader-client-ca-file=front-proxy-ca.crt", "service-account-key-file=sa.pub",
	)
	if r.minor >= firstIssuer {
		flags.add("service-account-issuer", source.Plain("https://kubernetes.default.svc."), r.dnsDomain())
		flags.under(certificates, "service-account-signing-key-file=sa.key")
	}
	if r.minor <= lastInsecurePort {
		flags.fixed("insecure-port=0")
	}
	if r.minor < firstAuthorizationConfig || !r.extraArgs(section.get("extraArgs")).has("authorization-config") {
		flags.fixed("authorization-mode=Node,RBAC")
	}
	return r.pod(catalog.APIServer, section, append(flags, r.etcdClient()...))
}

func (r run) bindPort() source.Text {
	port := r.endpoint().get("bindPort")
	if port.node.String() == "0" {
		port.node = nil
	}
	return port.or("6443")
}

func (r run) dnsDomain() source.Text {
	return r.field(ClusterKind, "networking", "dnsDomain").or("cluster.local")
}

// filterModes drops the authorization modes that kubeadm does not know, as it does with only a warning.
func filterModes(extra line, launch *model.Launch) line {
	known := []string{"Node", "RBAC", "Webhook", "ABAC", "AlwaysAllow", "AlwaysDeny"}
	at := slices.IndexFunc(extra, func(p pair) bool { return p.name.String() == "authorization-mode" })
	if at < 0 || !extra[at].value.Known() {
		return extra
	}
	var kept []source.Text
	for _, mode := range extra[at].value.Split(",") {
		if slices.Contains(known, mode.String()) {
			kept = append(kept, source.Plain(","), mode)
		} else if strings.TrimSpace(mode.String()) != "" {
			launch.Remarks = append(launch.Remarks, model.Remark{Kind: "droppedModes", Span: mode.Span(), Name: mode.String()})
		}
	}
	if len(kept) == 0 {
		return slices.Delete(extra, at, at+1)
	}
	extra[at].value = source.Concat(kept[1:]...)
	return extra
}

func (r run) controllerManager() *model.Launch {
	flags := r.leader(controllerManagerConf)
	flags.fixed("controllers=*,bootstrapsigner,tokencleaner", "use-service-account-credentials=true")
	flags.under(r.certificates(),
		"client-ca-file=ca.crt", "root-ca-file=ca.crt", "cluster-signing-cert-file=ca.crt", "cluster-signing-key-file=ca.key",
		"requestheader-client-ca-file=front-proxy-ca.crt", "service-account-private-key-file=sa.key",
	)
	flags.add("cluster-name", r.field(ClusterKind, "clusterName").or("kubernetes"))
	if pods := r.field(ClusterKind, "networking", "podSubnet").or(""); pods.Len() > 0 {
		flags.fixed("allocate-node-cidrs=true")
		flags.add("cluster-cidr", pods)
		flags.add("service-cluster-ip-range", r.serviceSubnet())
	}
	return r.pod(catalog.ControllerManager, r.field(ClusterKind, "controllerManager"), flags)
}

func (r run) scheduler() *model.Launch {
	return r.pod(catalog.Scheduler, r.field(ClusterKind, "scheduler"), r.leader(schedulerConf))
}

// leader returns the flags that the controller manager and the scheduler share.
func (r run) leader(kubeconfig string) line {
	var flags line
	flags.fixed("bind-address=127.0.0.1", "leader-elect=true",
		"kubeconfig="+kubeconfig, "authentication-kubeconfig="+kubeconfig, "authorization-kubeconfig="+kubeconfig)
	if firstPort <= r.minor && r.minor <= lastPort {
		flags.fixed("port=0")
	}
	return flags
}
