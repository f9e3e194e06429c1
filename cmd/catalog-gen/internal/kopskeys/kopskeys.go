// Package kopskeys reads from the source of kOps which keys its manifests have, and which flags they become.
package kopskeys

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/tables"
)

const generated = "# Written by `catalog-gen kops`, from the last patch of each minor of github.com/kubernetes/kops. Do not edit.\n"

const keysHeader = generated + `# The keys are those of pkg/apis/kops/v1alpha2, and the flags those of pkg/apis/kops, which is what the nodes get.
# Columns: section, key, releases, type, flag, options. A * before a type says that its zero counts as a value.
# Options: repeat (one flag for each item), empty=VALUE (gives no flag), keeps-empty (an empty text gives a flag too),
# file (the flag's field of the configuration file is written in its place).
`

const releasesHeader = generated + "# Columns: a minor of kOps, the oldest minor of Kubernetes that it takes, the tag that was read.\n"

// Write makes the tables keys.tsv and releases.tsv in a folder, from a git directory that has the tags of kOps.
func Write(ctx context.Context, repository, folder string) error {
	git := func(args ...string) (string, error) {
		out, err := exec.CommandContext(ctx, "git", append([]string{"-C", repository}, args...)...).Output()
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			return "", fmt.Errorf("git %s: %w: %s", args[0], err, strings.TrimSpace(string(exit.Stderr)))
		}
		return string(out), err
	}
	list, err := git("tag", "--list", "--sort=version:refname", "v1.*")
	if err != nil {
		return err
	}
	tags := lastPatches(strings.Fields(list))
	if len(tags) == 0 {
		return fmt.Errorf("%s has no tag of a release from 1.%d on", repository, tables.OldestTarget)
	}
	releases, keys := releasesHeader, map[int][]key{}
	for _, minor := range slices.Sorted(maps.Keys(tags)) {
		tag := tags[minor]
		if keys[minor], err = readKeys(func(path string) (string, error) { return git("show", tag+":"+path) }); err != nil {
			return fmt.Errorf("%s: %w", tag, err)
		}
		line, err := git("grep", "-h", "OldestSupportedKubernetesVersion =", tag, "--", "upup/pkg/fi/cloudup")
		oldest := regexp.MustCompile(`"1\.(\d+)`).FindStringSubmatch(line)
		if oldest == nil {
			return errors.Join(fmt.Errorf("%s states no oldest version of Kubernetes", tag), err)
		}
		releases += fmt.Sprintf("%d\t%s\t%s\n", minor, oldest[1], tag)
	}
	return errors.Join(
		os.WriteFile(filepath.Join(folder, "keys.tsv"), []byte(keysHeader+rows(keys)), 0o644),
		os.WriteFile(filepath.Join(folder, "releases.tsv"), []byte(releases), 0o644),
	)
}

// lastPatches picks from tags in order the last release of each minor.
func lastPatches(tags []string) map[int]string {
	release, last := regexp.MustCompile(`^v1\.(\d+)\.\d+$`), map[int]string{}
	for _, tag := range tags {
		if match := release.FindStringSubmatch(tag); match != nil {
			if minor, _ := strconv.Atoi(match[1]); minor >= tables.OldestTarget {
				last[minor] = tag
			}
		}
	}
	return last
}

// rows writes a line for each run of minors in which a key is the same. A run is open where the minors end.
func rows(keys map[int][]key) string {
	type run struct {
		key
		first, last int
	}
	var runs []*run
	minors, latest := slices.Sorted(maps.Keys(keys)), map[key]*run{}
	for _, minor := range minors {
		for _, k := range keys[minor] {
			if latest[k] == nil || latest[k].last != minor-1 {
				latest[k] = &run{key: k, first: minor}
				runs = append(runs, latest[k])
			}
			latest[k].last = minor
		}
	}
	slices.SortStableFunc(runs, func(a, b *run) int { return strings.Compare(a.section+"\t"+a.name, b.section+"\t"+b.name) })
	end := func(minor, open int) string {
		if minor == open {
			return ""
		}
		return strconv.Itoa(minor)
	}
	var out strings.Builder
	for _, r := range runs {
		releases := end(r.first, minors[0]) + "-" + end(r.last, minors[len(minors)-1])
		out.WriteString(strings.TrimSpace(strings.Join([]string{r.section, r.name, releases, r.kind, r.flag, r.options}, "\t")) + "\n")
	}
	return out.String()
}
