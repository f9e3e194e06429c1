package catalog

import "strconv"

// Product is a project that numbers its releases on its own. A distribution that takes its
// version from Kubernetes is not one.
type Product string

// The products.
const (
	Kubernetes  Product = "kubernetes"
	EtcdProduct Product = "etcd"
)

// major is the first number of the product's versions.
func (p Product) major() string {
	if p == EtcdProduct {
		return "3"
	}
	return "1"
}

// Release is a minor release of a product, such as Kubernetes 1.34 or etcd 3.6.
type Release struct {
	Product Product
	Minor   int
}

// String gives the release as people write it, such as "3.6".
func (r Release) String() string { return r.Product.major() + "." + strconv.Itoa(r.Minor) }

// Minor is a minor release of Kubernetes, by which the tables are indexed: 34 is 1.34.
type Minor int

// String gives the release as people write it, such as "1.34".
func (m Minor) String() string { return Release{Kubernetes, int(m)}.String() }
