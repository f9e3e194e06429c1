package parity

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// pair is the mutation of a trial that makes the changes of two others.
const pair = "pair"

// Pairs draws up to count trials that each make two mutations of one subject. Wrong types are left out, as they end
// a run before anything else is looked at. Every other pair is of related settings, which are likelier to bear on each other.
func Pairs(trials []Trial, count int, random *rand.Rand) ([]Trial, error) {
	singles := slices.DeleteFunc(slices.Clone(trials), func(t Trial) bool {
		return t.Setting == "" || t.Mutation == probe || t.Mutation == wrongType
	})
	var pairs []Trial
	drawn := map[[2]string]bool{}
	for _, i := range random.Perm(len(singles)) {
		if len(pairs) == count {
			break
		}
		first, topic := singles[i], singles[i].topic()
		partners := slices.DeleteFunc(slices.Clone(singles), func(t Trial) bool {
			return t.Subject != first.Subject || t.clashes(first) || drawn[[2]string{t.String(), first.String()}] ||
				len(pairs)%2 == 0 && t.topic() != topic
		})
		if len(partners) == 0 {
			continue
		}
		second := partners[random.IntN(len(partners))]
		drawn[[2]string{first.String(), second.String()}] = true
		both, err := first.with(strings.Join([]string{first.Setting, first.Mutation, "+", second.Setting, second.Mutation}, " "), pair, second.changes...)
		if err != nil {
			return nil, err
		}
		pairs = append(pairs, both)
	}
	// The API server's trials and the others need different servers, so each subject's stay together.
	slices.SortStableFunc(pairs, func(a, b Trial) int { return strings.Compare(a.Subject, b.Subject) })
	return pairs, nil
}

var firstWord = regexp.MustCompile(`[A-Za-z][a-z0-9]*`)

// topic is what related settings share: the object that holds a nested field, or else the first word of the name.
func (t Trial) topic() string {
	if strings.Count(t.Setting, ".") > 1 {
		return t.Setting[:strings.LastIndexByte(t.Setting, '.')]
	}
	return firstWord.FindString(t.changes[0].name)
}
