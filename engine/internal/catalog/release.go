package catalog

// Product is a project that numbers its releases on its own. A distribution that takes its
// version from Kubernetes is not one.
type Product string

// The products.
const (
	Kubernetes  Product = "kubernetes"
	EtcdProduct Product = "etcd"
)
