package secret

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

const (
	// distinctiveLength is the length from which a secret with a digit or a symbol cannot be an ordinary word.
	distinctiveLength = 8
	// shortestSearched is the length of the shortest secret that is searched for in other text. A shorter one is masked
	// only where it is written.
	shortestSearched = 3
	// pieceLength is the length of the longest word that is searched for whole. Longer ones are split into pieces.
	pieceLength = 64
)

// wordSet finds any of its words in a text, at a cost that does not grow with their number.
type wordSet struct {
	words map[string]bool
	// lengths maps the first shortestSearched bytes of the words to the lengths of the words that start so.
	lengths map[string][]int
}

func (w *wordSet) add(word string) {
	if len(word) < shortestSearched || w.words[word] {
		return
	}
	if w.words == nil {
		w.words, w.lengths = map[string]bool{}, map[string][]int{}
	}
	w.words[word] = true
	if start := word[:shortestSearched]; !slices.Contains(w.lengths[start], len(word)) {
		w.lengths[start] = append(w.lengths[start], len(word))
	}
}

// addParts adds the parts that a secret falls into if it is split at its spaces, or at its punctuation.
func (w *wordSet) addParts(secret string) {
	for _, test := range []func(byte) bool{noneOf(spaces), inName} {
		runs(secret, test, func(part byteRange) { w.addPieces(part.of(secret)) })
	}
}

// anywhere finds the words in a text.
func (w *wordSet) anywhere(text string) []byteRange {
	var found []byteRange
	for at := 0; w.words != nil && at+shortestSearched <= len(text); at++ {
		for _, length := range w.lengths[text[at:at+shortestSearched]] {
			if at+length <= len(text) && w.words[text[at:at+length]] {
				found = append(found, byteRange{at, at + length})
			}
		}
	}
	return found
}

// alone finds the words where they are not part of a name or a path.
func (w *wordSet) alone(text string) []byteRange {
	return slices.DeleteFunc(w.anywhere(text), func(s byteRange) bool {
		before, after := strings.TrimSuffix(text[:s.start], "."), strings.TrimPrefix(text[s.end:], ".")
		return before != "" && inPath(before[len(before)-1]) || after != "" && inPath(after[0])
	})
}

// apart finds the words where no letter or digit is next to them.
func (w *wordSet) apart(text string) []byteRange {
	return slices.DeleteFunc(w.anywhere(text), func(s byteRange) bool {
		return s.start > 0 && isAlnum(text[s.start-1]) || s.end < len(text) && isAlnum(text[s.end])
	})
}

// addPieces adds a secret as pieces that cover it, so that a long key is as quick to look for as a password.
func (w *wordSet) addPieces(secret string) {
	for at := 0; at+pieceLength < len(secret); at += pieceLength {
		w.add(secret[at : at+pieceLength])
	}
	w.add(secret[max(len(secret)-pieceLength, 0):])
}

func isDistinctive(value string) bool {
	return len(value) > pieceLength || len(value) >= distinctiveLength && strings.ContainsAny(value, digits+passwordSymbols)
}

// spellings returns a secret as it is, and as a message or a template's filter may rewrite it.
func spellings(value string) []string {
	quoted := strconv.Quote(value)
	all := []string{value, quoted[1 : len(quoted)-1], url.QueryEscape(value)}
	if len(value) >= shortestPassword {
		all = append(all, base64.StdEncoding.EncodeToString([]byte(value)))
	}
	if isDistinctive(value) {
		all = append(all, strings.ToLower(value), strings.ToUpper(value))
	}
	return all
}
