package catalog

import "slices"

var customaryFlags = settingTable("kubeadm-flags", func(r row) string { return r.key })

// IsCustomary reports whether kubeadm itself gives a component a flag on a minor, though the flag may be deprecated there.
func IsCustomary(c Component, flag string, m Minor) bool {
	return slices.Contains(customaryFlags(c, m), flag)
}
