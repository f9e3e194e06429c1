package parity

import (
	"context"
	"errors"
	"regexp"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/rules"
)

// Sweep hands trials to both kubevet and the real binaries.
type Sweep struct {
	Rules   *rules.Set
	Real    Cache
	Excuses []Excuse
	// Etcd is the release behind the API server.
	Etcd    catalog.Release
	Workers int
	// Together is the most trials that start in a cluster as one configuration.
	Together int
	// Hasty spares such trials their run by themselves, unless their shared start fails.
	Hasty bool
}

// Run gives the results of one release's trials. Each binary runs by itself first, which settles
// most refusals at little cost. Those that get past validation then start in a cluster.
func (s Sweep) Run(ctx context.Context, trials []Trial) ([]Result, error) {
	results := make([]Result, len(trials))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(s.Workers)
	for i, t := range trials {
		group.Go(func() error {
			found, err := Check(running, s.Rules, t)
			if err != nil {
				return err
			}
			r := &results[i]
			*r = Result{Trial: t, Run: Run{Started: true}, Errors: found}
			if _, recorded := s.Real.get(t, byItself); s.Hasty && !recorded && !r.alone() && r.goesOn() {
				return nil
			}
			return s.runByItself(running, r)
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var waiting []*Result
	for i := range results {
		if r := &results[i]; r.goesOn() && !s.recall(r) {
			waiting = append(waiting, r)
		}
	}
	if err := s.startAll(ctx, parties(waiting, s.Together)); err != nil {
		return nil, err
	}
	for i, r := range results {
		results[i].Outcome = r.outcome(s.Excuses)
	}
	return results, nil
}

func (s Sweep) runByItself(ctx context.Context, r *Result) (err error) {
	r.Run, err = s.Real.run(r.Trial, byItself, func() (Run, error) { return s.Real.Sandbox.Run(ctx, r.Trial) })
	return err
}

// goesOn reports whether a cluster may tell more about the trial.
func (r Result) goesOn() bool {
	switch r.Trial.Component {
	case catalog.Etcd:
		return false
	case catalog.Kubeadm, catalog.KubeProxy:
		// Neither can finish its work without privileges, so they only go on to confirm an error.
		return r.Run.Verdict() == Accepted && len(r.Errors) > 0
	case catalog.Kubelet:
		return r.Run.Started && slices.ContainsFunc(r.Trial.Args, func(arg string) bool { return flagName(arg) == "kubeconfig" })
	default:
		return r.Run.Started || noAPIServer.MatchString(r.Run.Complaint)
	}
}

// alone reports whether the trial must not share a start. Another's change could hide the fault that kubevet
// claims. And a flag that names a file or a server is likely to fail, which would cost the others their start.
func (r Result) alone() bool {
	return len(r.Errors) > 0 || r.Trial.Setting == "" || r.Trial.Mutation == badValue && namesPlace.MatchString(r.Trial.Setting)
}

var namesPlace = regexp.MustCompile(`^--.*(file|certificate|key|servers|path)$`)

// recall looks for a recorded start in a cluster.
func (s Sweep) recall(r *Result) (ok bool) {
	if r.InCluster, ok = s.Real.get(r.Trial, inCluster); !ok && len(r.Errors) == 0 && s.Together > 1 {
		r.InCluster, ok = s.Real.get(r.Trial, inCompany)
	}
	return ok
}

// parties deals trials out to starts. Those of one start have the same subject and mutation, since a zero may switch off
// what a negative number would break. Neighbours, whose settings are likely to be related, go to different starts.
func parties(results []*Result, size int) [][]*Result {
	var all [][]*Result
	for len(results) > 0 {
		first := results[0]
		var alike, others []*Result
		for _, r := range results {
			if r == first || !r.alone() && !first.alone() && r.Trial.Subject == first.Trial.Subject && r.Trial.Mutation == first.Trial.Mutation {
				alike = append(alike, r)
			} else {
				others = append(others, r)
			}
		}
		dealt := make([][]*Result, (len(alike)+size-1)/size)
		for i, r := range alike {
			seat := i % len(dealt)
			if slices.ContainsFunc(dealt[seat], func(other *Result) bool { return other.Trial.clashes(r.Trial) }) {
				others = slices.Insert(others, 0, r)
			} else {
				dealt[seat] = append(dealt[seat], r)
			}
		}
		all, results = append(all, dealt...), others
	}
	return all
}

func (s Sweep) startAll(ctx context.Context, parties [][]*Result) error {
	queue := make(chan []*Result, len(parties))
	for _, party := range parties {
		queue <- party
	}
	close(queue)
	group, ctx := errgroup.WithContext(ctx)
	for range s.Workers {
		group.Go(func() (err error) {
			var c cluster
			defer func() { err = errors.Join(err, c.close()) }()
			for party := range queue {
				if err := s.start(ctx, &c, party); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// start runs a party as one configuration. If that does not start, it runs those that get past validation
// by themselves again, or else each half. So a refusal is always one trial's own.
func (s Sweep) start(ctx context.Context, c *cluster, party []*Result) error {
	if len(party) > 1 {
		if started, err := s.startTogether(ctx, c, party); started || err != nil {
			return err
		}
	}
	var valid []*Result
	for _, r := range party {
		if err := s.runByItself(ctx, r); err != nil {
			return err
		}
		if r.goesOn() {
			valid = append(valid, r)
		}
	}
	switch half := len(valid) / 2; {
	case len(valid) == 0:
		return nil
	case len(valid) == 1:
		var err error
		r := valid[0]
		r.InCluster, err = s.Real.run(r.Trial, inCluster, func() (Run, error) { return c.run(ctx, request{s.Real.Sandbox, s.Etcd, r.Trial}) })
		return err
	case len(valid) < len(party):
		return s.start(ctx, c, valid)
	default:
		return errors.Join(s.start(ctx, c, valid[:half]), s.start(ctx, c, valid[half:]))
	}
}

func (s Sweep) startTogether(ctx context.Context, c *cluster, party []*Result) (started bool, err error) {
	all := party[0].Trial
	for _, r := range party[1:] {
		if all, err = all.with(all.Setting, all.Mutation, r.Trial.changes...); err != nil {
			return false, err
		}
	}
	// Changes that are known not to go together are not worth a run.
	if found, err := Check(ctx, s.Rules, all); err != nil || len(found) > 0 {
		return false, err
	}
	run, err := s.Real.run(all, inCluster, func() (Run, error) { return c.run(ctx, request{s.Real.Sandbox, s.Etcd, all}) })
	if err != nil || !run.Started {
		return false, err
	}
	for _, r := range party {
		r.InCluster = Run{Started: true}
		err = errors.Join(err, s.Real.put(r.Trial, inCompany, r.InCluster))
	}
	return true, err
}
