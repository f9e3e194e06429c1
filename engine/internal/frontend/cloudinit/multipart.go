package extract

import (
	"mime"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/model"
)

// boundaryOf returns what separates the parts of MIME user data. It is empty for any other text.
func boundaryOf(content string) string {
	for line := range contentLines(content) {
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

// multipart reads each part of a machine's user data. The library's reader would lose their places.
func (e *extractor) multipart(file *model.File, boundary string) bool {
	m := e.newMachine(file)
	for _, part := range file.Text.Split("\n--" + boundary)[1:] {
		at := 0
		for line := range strings.Lines(part.String()) {
			if at += len(line); at > len(line) && strings.TrimSpace(line) == "" {
				m.add("", part.From(at))
				break
			}
		}
	}
	return m.finish()
}
