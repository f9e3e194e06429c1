package cloudinit

import (
	"mime"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/skim"
)

// boundaryOf returns what separates the parts of MIME user data. It is empty for any other text.
func boundaryOf(content string) string {
	for line := range skim.ContentLines(content) {
		switch key, value, _ := strings.Cut(line, ":"); key {
		case "MIME-Version":
		case "Content-Type":
			_, parameters, _ := mime.ParseMediaType(value) // none, if it does not parse
			return parameters["boundary"]
		default:
			return ""
		}
	}
	return ""
}

// readMultipart reads each part of a machine's user data. The library's reader would lose their places.
func readMultipart(r *frontend.Reader, file *model.File) bool {
	file.Format = model.Other
	m := r.NewMachine(file)
	for _, part := range file.Text.Split("\n--" + boundaryOf(file.Text.String()))[1:] {
		at := 0
		for line := range strings.Lines(part.String()) {
			if at += len(line); at > len(line) && strings.TrimSpace(line) == "" {
				m.Add("", part.From(at))
				break
			}
		}
	}
	return m.Finish()
}
