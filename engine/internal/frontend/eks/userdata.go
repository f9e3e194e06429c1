package eks

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/cloudinit"
	"github.com/kubevet/kubevet/engine/internal/frontend/script"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/skim"
)

const nodeConfigType = "application/" + nodeConfigGroup

// Why some user data does not do what it says. The rule ineffective-user-data has the words.
const (
	wrongType      = "content-type"
	noBlankLine    = "no-blank-line"
	unclosed       = "unclosed"
	laterDocument  = "later-document"
	withoutNodeadm = "no-nodeadm"
	withoutScript  = "no-bootstrap-script"
	notNodeConfig  = "not-node-config"
)

func ineffective(cause string, at source.Span, value string) model.Remark {
	return model.Remark{Kind: "ineffectiveUserData", Span: at, Cause: cause, Value: value}
}

// userData is what a machine's user data gives the kubelet.
type userData struct {
	// configs are the NodeConfigs that nodeadm finds in it, in order.
	configs []start
	// others are runs of bootstrap.sh, and the NodeConfigs that its scripts write.
	others  []start
	remarks []model.Remark
	// open says that it may have more than is known.
	open bool
}

func isMultipart(file *model.File) bool {
	content := file.Text.String()
	return strings.Contains(content, nodeConfigGroup) && (cloudinit.IsMultipart(content) || file.Format != model.Script && boundaryBeforeType(content) != "")
}

// boundaryBeforeType returns the boundary above a part for nodeadm, for user data whose own headers are not in view or are broken.
func boundaryBeforeType(content string) string {
	before, _, found := strings.Cut(content, "\nContent-Type: "+nodeConfigType)
	boundary, dashed := strings.CutPrefix(strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:]), "--")
	if !found || !dashed || boundary == "-" {
		return ""
	}
	return boundary
}

// readMultipart reads user data that no other document of EKS encloses.
func readMultipart(r *frontend.Reader, file *model.File) bool {
	file.Format = model.Other
	m := r.NewMachine(file)
	data := readUserData(m, file.Text)
	if len(data.configs)+len(data.remarks) > 0 {
		s := newStart(r, file, nodeadm, file.Text.Slice(0, 1).Span())
		if len(data.configs) > 0 {
			s.Anchor, s.Launcher = data.configs[0].Anchor, data.configs[0].Launcher
		}
		s.mergeAll(data)
		s.keep(r)
	}
	for _, s := range data.others {
		s.keep(r)
	}
	r.Keep(file)
	return m.Finish() || len(data.remarks) > 0
}

// mergeAll merges the NodeConfigs of some user data into a start.
func (s start) mergeAll(data userData) {
	for _, config := range data.configs {
		s.merge(config)
	}
	if s.Remarks = append(s.Remarks, data.remarks...); data.open {
		s.doubt(model.Likely, "a part of the user data is not known")
	}
}

// readUserData reads MIME parts, a NodeConfig or a script.
func readUserData(m *frontend.Machine, text source.Text) (data userData) {
	written := m.Placeholders.Restore(text)
	boundary := cloudinit.BoundaryOf(written.String())
	preamble, _, _ := written.Cut("\n--")
	// inBlock says that another tool puts the parts together, so that those from here on may not all be there.
	inBlock := boundary == "" || !isPaired(preamble)
	if boundary == "" && !strings.HasPrefix(written.String(), "#!") {
		boundary, written = boundaryBeforeType(written.String()), source.Concat(source.Plain("\n"), written)
	}
	if boundary == "" {
		data.add(m, text, source.Plain(nodeConfigType))
		return data
	}
	parts, closed := cloudinit.Parts(written, boundary)
	for _, part := range parts {
		if part.Joined.Len() > 0 && part.Type.String() == nodeConfigType {
			data.remarks = append(data.remarks, ineffective(noBlankLine, part.Joined.Span(), ""))
		}
		if inBlock {
			data.addConditional(m, withoutStatements(part.Body), part.Type)
		} else {
			data.add(m, withoutStatements(part.Body), part.Type)
		}
		inBlock = inBlock || !isPaired(part.Body)
	}
	if end := written.TrimSpace(); !closed && len(data.configs) > 0 {
		last := end.From(strings.LastIndexByte(end.String(), '\n') + 1).TrimSpace()
		// A placeholder on a line of its own may stand for the rest.
		if !startsWithPlaceholder(last.String()) {
			data.remarks = append(data.remarks, ineffective(unclosed, last.Span(), ""))
		}
	}
	return data
}

// add reads one part.
func (data *userData) add(m *frontend.Machine, body, mediaType source.Text) {
	first := skim.FirstLine(body.String())
	data.open = data.open || mediaType.String() == nodeConfigType && startsWithPlaceholder(first)
	isFirst := true
	for _, s := range take(m.Reader, func() { readPart(m, body) }) {
		switch file := s.Files[0]; {
		case s.Launcher == bootstrap || file.Name != "" || isScript(body):
			data.others = append(data.others, s)
		case mediaType.String() != nodeConfigType && !startsWithPlaceholder(mediaType.String()):
			data.remarks = append(data.remarks, ineffective(wrongType, mediaType.Span().Or(s.Anchor), mediaType.String()))
		case !isFirst && file.Caveat < model.Templated:
			data.remarks = append(data.remarks, ineffective(laterDocument, s.Anchor, ""))
		default:
			data.configs, isFirst = append(data.configs, s), false
		}
	}
}

// addConditional reads a part that a template may leave out. Its NodeConfig is checked by itself.
func (data *userData) addConditional(m *frontend.Machine, body, mediaType source.Text) {
	var part userData
	m.Under(model.Conditional, func() { part.add(m, body, mediaType) })
	for _, s := range part.configs {
		s.doubt(model.Likely, "a template decides which parts the user data has")
	}
	data.others, data.remarks = append(data.others, slices.Concat(part.configs, part.others)...), append(data.remarks, part.remarks...)
	data.open = data.open || part.open || len(part.configs) > 0
}

// withoutStatements cuts off the last lines of a part if they end or start a template's block around whole parts.
func withoutStatements(body source.Text) source.Text {
	const most = 4
	for rest, i := body, 0; i <= most; i++ {
		if isPaired(rest) {
			return rest
		}
		end := strings.LastIndexByte(strings.TrimRight(rest.String(), " \t\r\n"), '\n') + 1
		if !startsWithPlaceholder(rest.String()[end:]) {
			break
		}
		rest = rest.Slice(0, end)
	}
	return body
}

func isPaired(text source.Text) bool {
	_, paired := placeholder.OutsideBlocks(withHoles(text))
	return paired
}

func withHoles(text source.Text) source.Text {
	return new(placeholder.Replacer).Replace(text, placeholder.Data)
}

// readPart reads a document or a script. The tools that take user data run a script that has no #! line too.
func readPart(m *frontend.Machine, body source.Text) {
	if isScript(body) && !strings.HasPrefix(body.String(), "#!") {
		script.ReadApart(m, body)
		m.Settle()
	} else {
		m.Add("", body)
	}
}

// isScript reports whether a text starts as no YAML or TOML does.
func isScript(text source.Text) bool {
	first := strings.TrimSpace(skim.FirstLine(text.String()))
	return strings.HasPrefix(text.TrimSpace().String(), "#!") ||
		first != "" && first[0] != '[' && !startsWithPlaceholder(first) && frontend.FormatOfLine(first) != model.Documents
}

func startsWithPlaceholder(line string) bool {
	return source.StartsWithHole(withHoles(source.Plain(line)).TrimSpace().String())
}

// adopt merges into a start what its image takes from the user data, and remarks on what it has no program for.
// It returns the starts that stand apart. The family names the image, and is empty if that is only surmised.
func (s start) adopt(data userData, family string) (apart []start) {
	stated := family != "" && !source.HasHole(family)
	if s.Launcher != nodeadm && stated {
		for _, config := range data.configs {
			data.remarks = append(data.remarks, ineffective(withoutNodeadm, config.Anchor, family))
		}
		data.configs = nil
	}
	if s.Launcher != nodeadm {
		apart, data.configs = data.configs, nil
	}
	for _, config := range data.configs {
		if s.Spelling != nil {
			// A message cannot tell a flag from the setting that gives it too.
			maps.DeleteFunc(s.Spelling.Settings, func(flag, _ string) bool { return config.gives(flag) })
		}
	}
	s.mergeAll(data)
	for _, other := range data.others {
		if other.Launcher == bootstrap && s.Launcher == nodeadm && stated {
			s.Remarks = append(s.Remarks, ineffective(withoutScript, other.Anchor, family))
		} else {
			apart = append(apart, other)
		}
	}
	return apart
}
