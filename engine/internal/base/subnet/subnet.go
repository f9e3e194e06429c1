// Package subnet counts addresses.
package subnet

import (
	"math/big"
	"net/netip"
)

// Nth counts from a subnet's own address. It reports false for an address outside the subnet.
func Nth(subnet netip.Prefix, n *big.Int) (netip.Addr, bool) {
	bytes := subnet.Masked().Addr().AsSlice()
	sum := new(big.Int).Add(new(big.Int).SetBytes(bytes), n)
	if n.Sign() < 0 || sum.BitLen() > 8*len(bytes) {
		return netip.Addr{}, false
	}
	address, _ := netip.AddrFromSlice(sum.FillBytes(bytes))
	return address, subnet.Contains(address)
}
