package parity

import (
	"context"
	"errors"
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
}

// Run gives the results of one release's trials. Each binary runs by itself first, which settles
// most refusals at little cost. Those that get past validation then start in a cluster.
func (s Sweep) Run(ctx context.Context, trials []Trial) ([]Result, error) {
	results := make([]Result, len(trials))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(s.Workers)
	for i, t := range trials {
		group.Go(func() error {
			run, realErr := s.Real.run(t, byItself, func() (Run, error) { return s.Real.Sandbox.Run(running, t) })
			found, err := Check(running, s.Rules, t)
			results[i] = Result{Trial: t, Run: run, Errors: found}
			return errors.Join(realErr, err)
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
		return r.Run.Started
	}
}

// alone reports whether the trial must not share a start. Another's change could hide the fault that kubevet claims.
func (r Result) alone() bool { return len(r.Errors) > 0 || r.Trial.Setting == "" }

// recall looks for a recorded start in a cluster.
func (s Sweep) recall(r *Result) (ok bool) {
	if r.InCluster, ok = s.Real.get(r.Trial, inCluster); !ok && !r.alone() && s.Together > 1 {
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

// start runs a party as one configuration. If that does not start, it runs each half, so a refusal is always one trial's own.
func (s Sweep) start(ctx context.Context, c *cluster, party []*Result) (err error) {
	r := request{Sandbox: s.Real.Sandbox, Etcd: s.Etcd, Trial: party[0].Trial}
	if len(party) == 1 {
		party[0].InCluster, err = s.Real.run(r.Trial, inCluster, func() (Run, error) { return c.run(ctx, r) })
		return err
	}
	for _, other := range party[1:] {
		if r.Trial, err = r.Trial.with(r.Trial.Setting, r.Trial.Mutation, other.Trial.changes...); err != nil {
			return err
		}
	}
	found, err := Check(ctx, s.Rules, r.Trial)
	var run Run
	if err == nil && len(found) == 0 {
		run, err = c.run(ctx, r)
	}
	if err != nil {
		return err
	}
	if !run.Started {
		if err := s.start(ctx, c, party[:len(party)/2]); err != nil {
			return err
		}
		return s.start(ctx, c, party[len(party)/2:])
	}
	for _, member := range party {
		member.InCluster = Run{Started: true}
		err = errors.Join(err, s.Real.put(member.Trial, inCompany, member.InCluster))
	}
	return err
}
