package helper

import (
	"math"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

var (
	_ = parser("ip", ip)
	_ = parser("cidr", cidr)
	_ = binary("cidr_contains", cidrContains)
	_ = binary("cidr_overlaps", cidrOverlaps)
	_ = parser("host_port", hostPort)
	_ = parser("url", parseURL)
)

// parseAddr allows leading zeros, as Kubernetes does and Go no longer does: 010 is ten.
func parseAddr(text string) (netip.Addr, bool) {
	var trimmed strings.Builder
	fieldStart := true
	for i := range len(text) {
		c := text[i]
		if fieldStart && c == '0' && i+1 < len(text) && text[i+1] != '.' && text[i+1] != ':' {
			continue
		}
		trimmed.WriteByte(c)
		fieldStart = c == '.' || c == ':'
	}
	addr, err := netip.ParseAddr(trimmed.String())
	return addr, err == nil && addr.Zone() == ""
}

// parsePrefix keeps the host bits. An IPv4 range in IPv6 notation is an IPv4 range.
func parsePrefix(text string) (netip.Prefix, bool) {
	address, length, _ := strings.Cut(text, "/")
	addr, ok := parseAddr(address)
	bits, err := strconv.ParseUint(length, 10, 8)
	if !ok || err != nil {
		return netip.Prefix{}, false
	}
	if addr.Is4In6() && bits >= 96 {
		addr, bits = addr.Unmap(), bits-96
	}
	prefix := netip.PrefixFrom(addr, int(bits))
	return prefix, prefix.IsValid()
}

func family(addr netip.Addr) int64 {
	if addr.Is4() {
		return 4
	}
	return 6
}

func ip(text string) (map[string]any, bool) {
	addr, ok := parseAddr(text)
	addr = addr.Unmap()
	return map[string]any{
		"family":      family(addr),
		"address":     addr.String(),
		"loopback":    addr.IsLoopback(),
		"unspecified": addr.IsUnspecified(),
		"multicast":   addr.IsMulticast(),
		"linkLocal":   addr.IsLinkLocalUnicast() || addr.IsLinkLocalMulticast(),
	}, ok
}

func cidr(text string) (map[string]any, bool) {
	prefix, ok := parsePrefix(text)
	hostBits := prefix.Addr().BitLen() - prefix.Bits()
	return map[string]any{
		"family":   family(prefix.Addr()),
		"address":  prefix.Addr().String(),
		"network":  prefix.Masked().String(),
		"prefix":   int64(prefix.Bits()),
		"hostBits": int64(hostBits),
		"size":     math.Ldexp(1, hostBits),
	}, ok
}

// cidrContains takes an address or a range as its second argument.
func cidrContains(outer, inner string) (contains, ok bool) {
	prefix, okOuter := parsePrefix(outer)
	if addr, ok := parseAddr(inner); ok {
		return prefix.Contains(addr.Unmap()), okOuter
	}
	part, okInner := parsePrefix(inner)
	return prefix.Overlaps(part) && prefix.Bits() <= part.Bits(), okOuter && okInner
}

func cidrOverlaps(a, b string) (overlaps, ok bool) {
	first, okFirst := parsePrefix(a)
	second, okSecond := parsePrefix(b)
	return first.Overlaps(second), okFirst && okSecond
}

func hostPort(text string) (map[string]any, bool) {
	host, port, err := net.SplitHostPort(text)
	fields := map[string]any{"host": host, "port": port}
	if number, err := strconv.ParseInt(port, 10, 64); err == nil {
		fields["number"] = number
	}
	return fields, err == nil
}

func parseURL(text string) (map[string]any, bool) {
	u, err := url.Parse(text)
	if err != nil {
		return nil, false
	}
	return map[string]any{
		"scheme":   u.Scheme,
		"user":     u.User != nil,
		"host":     u.Host,
		"hostname": u.Hostname(),
		"port":     u.Port(),
		"path":     u.Path,
		"opaque":   u.Opaque,
		"query":    u.RawQuery,
		"fragment": u.Fragment,
	}, true
}
