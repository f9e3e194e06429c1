package helper

import "github.com/kubevet/kubevet/rules/suggest"

var (
	_ = binary("suggest", suggest.Choice)
	_ = binary("did_you_mean", didYouMean)
)

// didYouMean gives a sentence to append to a message, or nothing.
func didYouMean(word string, candidates []string) (string, bool) {
	if near, ok := suggest.Choice(word, candidates); ok {
		return " Did you mean " + near + "?", true
	}
	return "", true
}
