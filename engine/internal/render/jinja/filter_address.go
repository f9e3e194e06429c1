package jinja

import (
	"math/big"
	"net/netip"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/base/subnet"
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
	prefix, err := netip.ParsePrefix(s)
	if err != nil || prefix.Addr().BitLen()-prefix.Bits() < 2 {
		return eval.Value{}, false
	}
	network := prefix.Masked().Addr()
	if n, err := strconv.ParseInt(query, 10, 64); err == nil {
		address, ok := subnet.Nth(prefix, big.NewInt(n))
		if o.name == "nthhost" {
			return text(address.String()), ok
		}
		return text(netip.PrefixFrom(address, prefix.Bits()).String()), ok
	}
	switch o.name + " " + query {
	case "ipaddr net":
		return text(prefix.String()), prefix.Addr() == network
	case "ipaddr address":
		return text(prefix.Addr().String()), prefix.Addr() != network
	case "ipaddr network":
		return text(network.String()), true
	case "ipaddr prefix":
		return eval.NewInt(int64(prefix.Bits()), o.subject.Span()), true
	}
	return eval.Value{}, false
}
