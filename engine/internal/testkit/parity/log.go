package parity

import (
	"regexp"
	"slices"
	"strings"
)

const (
	complaintLines = 6
	complaintWidth = 700
)

var (
	// chatter is klog's and etcd's information and warnings, usage text, and remarks that every run makes.
	chatter = regexp.MustCompile(strings.Join([]string{
		`^[IW]\d{4} `, `^  `, `^ >`, `^\s*$`, `^Usage:`, `[Ff]lags:$`, `^Flag --`, `^To see the stack trace`,
		`insufficient permissions`, `Failed to (watch|list)\b`, `Unable to write event`, `Could not get process start time`, `The manifest file is empty`,
		`leaderelection lost/stopped`, `lease lock" err="context canceled"`,
		`^\{"level":"(debug|info|warn)"`, `^[\d-]+ [\d:.]+ [DINW] \| `, `^raft\d`, `^\[WARNING\]`,
	}, "|"))
	// etcdReason is the one warning of etcd's that it exits on.
	etcdReason = regexp.MustCompile(`"msg":"failed to verify flags"`)
	logHeader  = regexp.MustCompile(`^[EF]\d{4} .*?\] `)
)

// complaint picks from a log the lines that say why a binary gave up.
func complaint(log []string) string {
	if trace := slices.IndexFunc(log, func(line string) bool { return strings.HasPrefix(line, "goroutine ") }); trace >= 0 {
		log = log[:trace]
	}
	// A kubelet that cannot serve logs other things while it exits.
	if end := slices.IndexFunc(log, func(line string) bool { return strings.Contains(line, "Failed to listen and serve") }); end >= 0 {
		log = log[:end+1]
	}
	var lines []string
	for _, line := range log {
		if !chatter.MatchString(line) || etcdReason.MatchString(line) {
			line = logHeader.ReplaceAllString(line, "")
			lines = append(lines, line[:min(len(line), complaintWidth)])
		}
	}
	return strings.Join(lines[max(0, len(lines)-complaintLines):], "\n")
}
