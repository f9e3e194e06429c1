package effective

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// use is what a component does with a path.
type use string

const (
	read   use = "read"
	write  use = "write"
	socket use = "socket"
)

// fileSetting is a setting that names a file which the component opens at start.
type fileSetting struct {
	// pattern is as for [setting.Setting.Each], from the root.
	pattern string
	// kinds are the documents that the file may hold, if it holds one.
	kinds []string
	// needs is a flag without which the file is not opened.
	needs string
	use   use
}

func plainFiles(flags ...string) []fileSetting {
	settings := make([]fileSetting, len(flags))
	for i, flag := range flags {
		settings[i].pattern = "flags." + flag
	}
	return settings
}

// fileSettings lists a component's file settings, each document before the settings inside it.
// The main configuration file is not among them.
func fileSettings(component catalog.Component) []fileSetting {
	kubeconfig := []string{kubeconfigKind}
	serving := plainFiles("tls-cert-file", "tls-private-key-file", "client-ca-file", "requestheader-client-ca-file")
	delegating := slices.Concat(serving, []fileSetting{
		{pattern: "flags.authentication-kubeconfig", kinds: kubeconfig},
		{pattern: "flags.authorization-kubeconfig", kinds: kubeconfig},
	})
	client := fileSetting{pattern: "config.clientConnection.kubeconfig", kinds: kubeconfig}
	switch component {
	case catalog.APIServer:
		return append(serving, apiServerFiles()...)
	case catalog.ControllerManager:
		return append(append(delegating, plainFiles(
			"root-ca-file", "service-account-private-key-file", "cluster-signing-cert-file", "cluster-signing-key-file",
			"cluster-signing-kube-apiserver-client-cert-file", "cluster-signing-kube-apiserver-client-key-file",
			"cluster-signing-kubelet-client-cert-file", "cluster-signing-kubelet-client-key-file",
			"cluster-signing-kubelet-serving-cert-file", "cluster-signing-kubelet-serving-key-file",
			"cluster-signing-legacy-unknown-cert-file", "cluster-signing-legacy-unknown-key-file",
			"pv-recycler-pod-template-filepath-hostpath", "pv-recycler-pod-template-filepath-nfs",
		)...),
			fileSetting{pattern: "flags.leader-migration-config", needs: "enable-leader-migration"},
			fileSetting{pattern: "flags.kubeconfig", kinds: kubeconfig},
		)
	case catalog.Scheduler:
		return append(delegating, client, fileSetting{pattern: "flags.policy-config-file"})
	case catalog.KubeProxy:
		return []fileSetting{client}
	case catalog.Kubelet:
		return []fileSetting{
			{pattern: "flags.kubeconfig", kinds: kubeconfig},
			{pattern: "flags.bootstrap-kubeconfig", kinds: kubeconfig},
			{pattern: "flags.image-credential-provider-config", kinds: []string{"CredentialProviderConfig"}},
			{pattern: "config.authentication.x509.clientCAFile"},
			{pattern: "config.tlsCertFile"},
			{pattern: "config.tlsPrivateKeyFile"},
		}
	case catalog.Etcd:
		return plainFiles("cert-file", "key-file", "trusted-ca-file", "peer-cert-file", "peer-key-file", "peer-trusted-ca-file")
	default:
		return nil
	}
}

func apiServerFiles() []fileSetting {
	kubeconfig := []string{kubeconfigKind}
	return append(plainFiles(
		"etcd-cafile", "etcd-certfile", "etcd-keyfile", "kubelet-certificate-authority", "kubelet-client-certificate",
		"kubelet-client-key", "proxy-client-cert-file", "proxy-client-key-file", "service-account-key-file.*",
		"service-account-signing-key-file", "token-auth-file", "basic-auth-file", "authorization-policy-file",
	), []fileSetting{
		{pattern: "flags.oidc-ca-file", needs: "oidc-issuer-url"},
		{pattern: "flags.audit-policy-file", kinds: []string{"Policy"}},
		{pattern: "flags.audit-log-path", needs: "audit-policy-file", use: write},
		{pattern: "flags.audit-webhook-config-file", needs: "audit-policy-file", kinds: kubeconfig},
		{pattern: "flags.authentication-token-webhook-config-file", kinds: kubeconfig},
		{pattern: "flags.authorization-webhook-config-file", kinds: kubeconfig},
		{pattern: "flags.authentication-config", kinds: []string{"AuthenticationConfiguration"}},
		{pattern: "flags.authorization-config", kinds: []string{"AuthorizationConfiguration"}},
		{pattern: "documents.AuthorizationConfiguration.authorizers.*.webhook.connectionInfo.kubeConfigFile", kinds: kubeconfig},
		{pattern: "flags.encryption-provider-config", kinds: []string{"EncryptionConfiguration"}},
		{pattern: "documents.EncryptionConfiguration.resources.*.providers.*.kms.endpoint", use: socket},
		{pattern: "flags.egress-selector-config-file", kinds: []string{"EgressSelectorConfiguration"}},
		{pattern: "documents.EgressSelectorConfiguration.egressSelections.*.connection.transport.uds.udsName", use: socket},
		{pattern: "flags.tracing-config-file", kinds: []string{"TracingConfiguration"}},
		{pattern: "flags.admission-control-config-file", kinds: []string{admissionKind}},
	}...)
}

const admissionKind = "AdmissionConfiguration"

// pluginKinds returns the documents that an admission plugin's own file may hold.
func pluginKinds(plugin string) []string {
	switch plugin {
	case "PodSecurity":
		return []string{"PodSecurityConfiguration"}
	case "EventRateLimit", "PodTolerationRestriction":
		return []string{"Configuration"}
	case "ResourceQuota":
		return []string{"ResourceQuotaConfiguration", "Configuration"}
	case "ValidatingAdmissionWebhook", "MutatingAdmissionWebhook":
		return []string{"WebhookAdmissionConfiguration", "WebhookAdmission"}
	default:
		return nil
	}
}
