// Package literal tells whether a text has the syntax of one of Kubernetes' scalar types.
package literal

import (
	"net"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Duration accepts Go durations, such as 1m30s.
func Duration(text string) bool {
	_, err := time.ParseDuration(text)
	return err == nil
}

var quantity = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[+-]?\d*\.?\d*([numkMGTPE]|[KMGTPE]i|[eE][+-]?\d+)?$`)
})

// Quantity accepts resource quantities, such as 100Mi. Kubernetes reads missing digits as zero.
func Quantity(text string) bool { return text != "" && quantity().MatchString(text) }

var leadingZeros = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b0+(\d)`) })

// IP accepts addresses of both families, and the leading zeros that Kubernetes lets pass.
func IP(text string) bool {
	address, err := netip.ParseAddr(text)
	if err != nil {
		address, err = netip.ParseAddr(leadingZeros().ReplaceAllString(text, "$1"))
	}
	return err == nil && address.Zone() == ""
}

// IPPort accepts an address with a port, whose range is for the component to check.
func IPPort(text string) bool {
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		return false
	}
	_, err = strconv.Atoi(port)
	return err == nil && IP(host)
}

// PortRange accepts nothing, a port, LOW-HIGH and LOW+COUNT.
func PortRange(text string) bool {
	const maxPort = 65535
	text = strings.TrimSpace(text)
	if text == "" {
		return true
	}
	first, second := text, text
	at := strings.IndexAny(text, "-+")
	if at >= 0 {
		first, second = text[:at], text[at+1:]
	}
	low, errLow := strconv.Atoi(first)
	high, errHigh := strconv.Atoi(second)
	if at >= 0 && text[at] == '+' {
		high += low
	}
	return errLow == nil && errHigh == nil && low <= high && high <= maxPort
}

// VModule accepts a list of PATTERN=LEVEL.
func VModule(text string) bool {
	for item := range strings.SplitSeq(text, ",") {
		pattern, level, _ := strings.Cut(item, "=")
		if _, err := strconv.ParseUint(level, 10, 31); item != "" && (pattern == "" || err != nil) {
			return false
		}
	}
	return true
}
