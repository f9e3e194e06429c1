package hcl

import (
	"math/big"
	"net"
	"net/netip"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/base/subnet"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

func bigOf(v eval.Value) *big.Int {
	n, _ := new(big.Int).SetString(v.String(), 10)
	return n
}

// sizeOf returns the number of addresses in a network whose prefix has some bits.
func sizeOf(network netip.Prefix, bits int) *big.Int {
	return new(big.Int).Lsh(big.NewInt(1), uint(network.Addr().BitLen()-bits))
}

func cidrHost(c *call) eval.Value {
	network, err := netip.ParsePrefix(c.args[0].String())
	if err != nil {
		return c.refuse()
	}
	n := bigOf(c.args[1])
	if n.Sign() < 0 {
		n.Add(n, sizeOf(network, network.Bits()))
	}
	address, ok := subnet.Nth(network, n)
	if !ok {
		return c.refuse()
	}
	return c.string(source.Plain(address.String()))
}

func cidrNetmask(c *call) eval.Value {
	network, err := netip.ParsePrefix(c.args[0].String())
	if err != nil || !network.Addr().Is4() {
		return c.refuse()
	}
	return c.string(source.Plain(net.IP(net.CIDRMask(network.Bits(), network.Addr().BitLen())).String()))
}

// narrowed returns a network, and the length of a prefix that has some more bits.
func narrowed(v, more eval.Value) (network netip.Prefix, bits int, ok bool) {
	network, err := netip.ParsePrefix(v.String())
	if err != nil || more.Int() < 0 || more.Int() > int64(network.Addr().BitLen()-network.Bits()) {
		return network, 0, false
	}
	return network, network.Bits() + int(more.Int()), true
}

func (c *call) nthSubnet(network netip.Prefix, bits int, n *big.Int) eval.Value {
	address, ok := subnet.Nth(network, new(big.Int).Mul(n, sizeOf(network, bits)))
	if !ok {
		return c.refuse()
	}
	return c.string(source.Plain(netip.PrefixFrom(address, bits).String()))
}

func cidrSubnet(c *call) eval.Value {
	network, bits, ok := narrowed(c.args[0], c.args[1])
	if !ok {
		return c.refuse()
	}
	return c.nthSubnet(network, bits, bigOf(c.args[2]))
}

// cidrSubnets puts each subnet at the first place after the previous one where it fits.
func cidrSubnets(c *call) eval.Value {
	var items []eval.Value
	free := new(big.Int)
	for _, more := range c.args[1:] {
		network, bits, ok := narrowed(c.args[0], more)
		if !ok || more.Int() == 0 {
			return c.refuse()
		}
		size := sizeOf(network, bits)
		n, rest := new(big.Int).QuoRem(free, size, new(big.Int))
		n.Add(n, big.NewInt(int64(rest.Sign())))
		items = append(items, c.nthSubnet(network, bits, n))
		free.Add(n.Mul(n, size), size)
	}
	return c.list(items, false)
}
