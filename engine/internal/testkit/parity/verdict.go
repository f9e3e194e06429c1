package parity

import (
	"regexp"
	"strings"
)

// Verdict is what a run says of its trial.
type Verdict int

// The verdicts.
const (
	// Accepted: the binary got as far as the sandbox lets it.
	Accepted Verdict = iota
	// Refused: it gave up, and would on any host.
	Refused
	// HostBound: it gave up over something that another host could provide, or waited for it.
	HostBound
)

var (
	// nowhere names a file or a machine that no host has.
	nowhere = regexp.MustCompile(`open : no such file|lookup <nil>`)
	// endOfSandbox stops a joining kubeadm that has nothing else to object to.
	endOfSandbox = regexp.MustCompile(`error execution phase preflight`)
	// noAPIServer stops a controller manager that holds no election, when it runs by itself.
	noAPIServer = regexp.MustCompile(`failed to wait for apiserver being healthy.*127\.0\.0\.1:6443`)
	// turnedAway matches a request for a node, a lease or a list that can never succeed, and that the component would repeat for ever.
	turnedAway = regexp.MustCompile(`(?i)(unable to register node|error (initially creating|retrieving) (leader election|resource lock|lease lock))` +
		`.*(is invalid|not found|may not be|must be|no serializers registered|does not allow this method)|Available representations: |406: Not Acceptable`)
	// timeRanOut matches the limits that a binary sets itself by the wall clock.
	timeRanOut = regexp.MustCompile(`(?i)timed out|deadline exceeded|Client\.Timeout|i/o timeout|handshake timeout|election lost|unable to perform initial`)
	// hostState matches what a host could supply: a file, a cgroup, a server, a route or a privilege.
	hostState = regexp.MustCompile(strings.Join([]string{
		`no such file or directory`, `PathError`, `\b(file|path|directory) .*does not exist`, `executable .*did not exist`,
		`cgroup v1`, `has some missing paths`, `read-only file system`, `permission denied`, `operation not permitted`,
		`connection refused`, `context deadline exceeded`, `no such host`, `never ready: .*(Unauthorized|Forbidden)$`, `cannot assign requested address`,
		`no pod manifest update`, `tearing down rules`, `mlock error`, `failed to create WAL`, `cannot fetch cluster info`,
		`no default routes`, `cannot use "0.0.0.0" as the bind address`, `[Uu]nable to find suitable network address`,
	}, "|"))
)

// Verdict classifies the run by the last thing that the binary complained of.
func (r Run) Verdict() Verdict {
	switch {
	case r.Stalled && turnedAway.MatchString(r.lastComplaint()):
		return Refused
	case r.Stalled:
		return HostBound
	case !r.Failed || endOfSandbox.MatchString(r.Complaint) || noAPIServer.MatchString(r.Complaint):
		return Accepted
	case hostState.MatchString(r.lastComplaint()) && !nowhere.MatchString(r.lastComplaint()):
		return HostBound
	default:
		return Refused
	}
}

// lastComplaint is the reason for the end.
func (r Run) lastComplaint() string {
	return r.Complaint[strings.LastIndexByte(r.Complaint, '\n')+1:]
}
