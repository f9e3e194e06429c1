package jinja

import (
	"math/big"
	"net/netip"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// addressFilter applies the filters of the collection ansible.utils with which clusters derive addresses from their
// subnets. What they give for an input that does not fit the query is left unknown.
func (o operation) addressFilter() (eval.Value, bool) {
	s, query := o.subject.String(), o.arg(0, "query").String()
	text := func(s string) eval.Value { return eval.NewString(source.Mapped(s, o.subject.Span())) }
	if o.name == "ipwrap" {
		if address, err := netip.ParseAddr(s); err == nil && address.Is6() {
			return eval.NewString(o.Concat(source.Plain("["), o.subject.Text, source.Plain("]"))), true
		}
		return o.subject, !strings.Contains(s, ":")
	}
	subnet, err := netip.ParsePrefix(s)
	if err != nil || subnet.Addr().BitLen()-subnet.Bits() < 2 {
		return eval.Value{}, false
	}
	network := subnet.Masked().Addr()
	if n, err := strconv.ParseInt(query, 10, 64); err == nil {
		address, ok := nthAddress(subnet, n)
		if o.name == "nthhost" {
			return text(address.String()), ok
		}
		return text(netip.PrefixFrom(address, subnet.Bits()).String()), ok
	}
	switch o.name + " " + query {
	case "ipaddr net":
		return text(subnet.String()), subnet.Addr() == network
	case "ipaddr address":
		return text(subnet.Addr().String()), subnet.Addr() != network
	case "ipaddr network":
		return text(network.String()), true
	case "ipaddr prefix":
		return eval.NewInt(int64(subnet.Bits()), o.subject.Span()), true
	}
	return eval.Value{}, false
}

// nthAddress counts from a subnet's own address.
func nthAddress(subnet netip.Prefix, n int64) (netip.Addr, bool) {
	bytes := subnet.Masked().Addr().AsSlice()
	sum := new(big.Int).Add(new(big.Int).SetBytes(bytes), big.NewInt(n))
	if n < 0 || sum.BitLen() > 8*len(bytes) {
		return netip.Addr{}, false
	}
	address, _ := netip.AddrFromSlice(sum.FillBytes(bytes))
	return address, subnet.Contains(address)
}
