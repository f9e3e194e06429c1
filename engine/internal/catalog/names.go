package catalog

// NameSet is a family of names that a flag or a field chooses from.
type NameSet string

// The name sets.
const (
	// AdmissionPlugins is what --enable-admission-plugins takes.
	AdmissionPlugins NameSet = "admission-plugins"
	// DefaultAdmissionPlugins are on unless disabled.
	DefaultAdmissionPlugins NameSet = "default-admission-plugins"
	// SchedulerPlugins are the in-tree plugins, including those behind a gate.
	SchedulerPlugins NameSet = "scheduler-plugins"
	// CipherSuites is all that --tls-cipher-suites takes, the insecure ones too.
	CipherSuites NameSet = "cipher-suites"
	// TLSVersions is what --tls-min-version takes.
	TLSVersions NameSet = "tls-versions"
	// Controllers are the names and aliases that --controllers takes.
	Controllers NameSet = "controllers"
	// APIGroupVersions are the group versions that --runtime-config takes, such as "apps/v1" and
	// "v1". The switches under "api/" are not among them.
	APIGroupVersions NameSet = "api-group-versions"
	// CloudProviders are the providers built into the controller manager. "external" is not one.
	CloudProviders NameSet = "cloud-providers"
)

// Name is one member of a NameSet on one minor.
type Name struct{}

// Names lists the members of s on m, sorted.
func Names(s NameSet, m Minor) []string {
	var names []string
	for r := range readTable(nameTable(s)).at(m) {
		names = append(names, r.key)
	}
	return names
}

// NameHistory gives the eras in which name is a member of s.
func NameHistory(s NameSet, name string) History[Name] {
	return history(readTable(nameTable(s)), name, func(row) Name { return Name{} })
}

func nameTable(s NameSet) string { return "names/" + string(s) }
