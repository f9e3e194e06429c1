package report

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/present/secret"
	"github.com/kubevet/kubevet/rules"
)

// telltale is a user's policy that quotes every value that it is given.
const telltale = `# METADATA
# title: Quotes everything
# custom:
#   level: note
package rules.telltale

findings contains {"message": sprintf("%v and %q", [value, value]), "blame": []} if {
	some section in ["flags", "config", "documents", "env", "args"]
	walk(input[section], [_, value])
	is_string(value)
	contains(lower(value), "zq")
}
`

// planter makes up secrets. Each of their words starts with zq, which nothing else in a report has.
type planter struct {
	*rand.Rand
	// asides are the words that nothing gives away.
	asides []string
}

var planted = regexp.MustCompile(`(?i)zq[a-z]{5}`)

func (p *planter) word() string {
	word := []byte("zq")
	for range 5 {
		word = append(word, byte('a'+p.IntN(26)))
	}
	return string(word)
}

func (p *planter) joined(separators string) string {
	parts := []string{p.word()}
	for range 1 + p.IntN(3) {
		parts = append(parts, string(separators[p.IntN(len(separators))]), p.word())
	}
	return strings.Join(parts, "")
}

func (p *planter) plant(content string) string {
	const anything = ` '"\#:,;&=@/{}[]|`
	return regexp.MustCompile(`«\w+»`).ReplaceAllStringFunc(content, func(mark string) string {
		switch strings.Trim(mark, "«»") {
		case "phrase":
			return p.joined(" ")
		case "url":
			return p.joined("/@:#?")
		case "shell":
			return "'" + strings.ReplaceAll(p.joined(anything), "'", `'\''`) + "'"
		case "double":
			return strconv.Quote(p.joined(anything))
		case "single":
			return "'" + strings.ReplaceAll(p.joined(anything), "'", "''") + "'"
		case "aside":
			p.asides = append(p.asides, p.word())
			return p.asides[len(p.asides)-1]
		}
		return p.word()
	})
}

// tree plants secrets in a folder of an archive.
func (p *planter) tree(archive *txtar.Archive, folder, lineEnd string) fstest.MapFS {
	contents := map[string]string{}
	for _, file := range archive.Files {
		if name, within := strings.CutPrefix(file.Name, folder+"/"); within {
			contents[name] = p.plant(string(file.Data))
		}
	}
	encoded, tree := regexp.MustCompile(`«\w+ .*?»`), fstest.MapFS{}
	for name, content := range contents {
		content = encoded.ReplaceAllStringFunc(content, func(mark string) string {
			encoding, part, _ := strings.Cut(strings.Trim(mark, "«»"), " ")
			return encode(encoding, contents[part])
		})
		if name != "shows" && !strings.HasSuffix(name, ".part") {
			tree[name] = &fstest.MapFile{Data: []byte(strings.ReplaceAll(content, "\n", lineEnd))}
		}
	}
	return tree
}

func encode(encoding, content string) string {
	data := []byte(content)
	switch encoding {
	case "percent":
		return strings.ReplaceAll(url.QueryEscape(content), "+", "%20")
	case "gzip":
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, _ = w.Write(data)
		_ = w.Close()
		data = packed.Bytes()
	}
	return base64.StdEncoding.EncodeToString(data)
}

// everyOutput returns all that kubevet can write about a tree, and apart from that its patch.
func everyOutput(t *testing.T, tree fstest.MapFS, o engine.Options) (reports, patch string) {
	t.Helper()
	result, errCheck := engine.Check(t.Context(), tree, o)
	inspection, errShow := engine.Show(t.Context(), tree, o)
	plan, errUpgrade := engine.Upgrade(t.Context(), tree, o, "1.34")
	o.Policies, o.ForPatch = nil, true
	fixes, errFix := engine.Fix(t.Context(), tree, o, true)
	if err := errors.Join(errCheck, errShow, errUpgrade, errFix); err != nil {
		t.Fatal(err)
	}
	var out, diff bytes.Buffer
	accepted, err := result.Baseline()
	out.Write(accepted)
	for _, format := range formats {
		err = errors.Join(err, Findings(&out, result, Options{Format: format}))
	}
	for _, format := range []Format{Text, JSON, SARIF, Markdown} {
		err = errors.Join(err, Plan(&out, plan, Options{Format: format}))
	}
	for _, format := range []Format{Text, JSON} {
		err = errors.Join(err, Inspection(&out, inspection, Options{Format: format}), Findings(&out, fixes.After, Options{Format: format}))
	}
	if err := errors.Join(err, NotFixed(&out, fixes, Options{}), Patch(&diff, fixes.Files, Options{})); err != nil {
		t.Fatal(err)
	}
	return out.String(), diff.String()
}

func TestNothingLeaks(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/secrets.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		folder, isList := strings.CutSuffix(file.Name, "/shows")
		if !isList {
			continue
		}
		t.Run(folder, func(t *testing.T) {
			t.Parallel()
			for seed := range uint64(40) {
				p := &planter{Rand: rand.New(rand.NewPCG(seed, 0))}
				tree := p.tree(archive, folder, []string{"\n", "\r\n"}[seed%2])
				vars := map[string]string{"given": p.word(), "given_token": p.joined(" ")}
				expectNone(t, fmt.Sprint("the files of seed ", seed), maskedFiles(tree, vars), p.asides)
				if seed > 1 {
					continue // the reports take much longer
				}
				out, patch := everyOutput(t, tree, engine.Options{KubeVersion: "1.33", Vars: vars, Policies: []rules.Source{
					{Name: "policies", FS: fstest.MapFS{"telltale.rego": {Data: []byte(telltale)}}},
				}})
				expectNone(t, fmt.Sprint("the reports of seed ", seed), out, nil)
				expectNone(t, fmt.Sprint("the changes of seed ", seed), patch, p.asides)
				for wanted := range strings.FieldsSeq(string(file.Data)) {
					if !strings.Contains(out, wanted) {
						t.Errorf("the reports of seed %d lack %s", seed, wanted)
					}
				}
			}
		})
	}
}

// TestSlipsLeakNothing makes slips in the lines of the files that need no others.
func TestSlipsLeakNothing(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/secrets.txtar")
	if err != nil {
		t.Fatal(err)
	}
	slips := [][2]string{
		{"", " "}, {"", "\t"}, {" ", ""}, {"  ", ""}, {": ", ":"}, {": ", " "}, {": ", ": \""}, {": ", " = "}, {"- ", ""}, {"- ", "-"},
		{`"`, ""}, {"'", ""}, {",", ""}, {"{", ""}, {"}", ""}, {"=", " "}, {"=", "= "}, {"=", ": "}, {" \\", ""}, {"\n", " "},
	}
	p := &planter{Rand: rand.New(rand.NewPCG(0, 0))}
	for _, folder := range []string{"documents", "unit"} {
		tree := p.tree(archive, folder, "\n")
		for _, name := range slices.Sorted(maps.Keys(tree)) {
			lines := slices.Collect(strings.Lines(string(tree[name].Data)))
			for i, line := range lines {
				for _, slip := range slips {
					if !strings.Contains(line, slip[0]) || !planted.MatchString(strings.Join(lines[i:min(i+2, len(lines))], "")) || p.IntN(3) > 0 {
						continue
					}
					slipped := strings.Replace(line, slip[0], slip[1], 1)
					content := strings.Join(slices.Concat(lines[:i], []string{slipped}, lines[i+1:]), "")
					result, err := engine.Check(t.Context(), fstest.MapFS{name: {Data: []byte(content)}}, engine.Options{KubeVersion: "1.33"})
					if err != nil {
						t.Fatal(err)
					}
					expectNone(t, fmt.Sprintf("with %q, the findings", slipped), render(t, result, Options{Format: Text}), nil)
				}
			}
		}
	}
}

// maskedFiles returns every line as a finding that marked all of it would show it.
func maskedFiles(tree fstest.MapFS, vars map[string]string) string {
	var files []*source.File
	for _, name := range slices.Sorted(maps.Keys(tree)) {
		files = append(files, source.NewFile(name, tree[name].Data))
	}
	masker, all := secret.NewMasker(files, vars), ""
	for _, file := range files {
		all += masker.Span(file.Text().Span())
	}
	return all
}

func expectNone(t *testing.T, where, text string, allowed []string) {
	t.Helper()
	seen := slices.Clone(allowed)
	for line := range strings.Lines(text) {
		for _, word := range planted.FindAllString(line, -1) {
			if !slices.Contains(seen, word) {
				seen = append(seen, word)
				t.Errorf("%s show %s: %s", where, word, strings.TrimSpace(line))
			}
		}
	}
}
