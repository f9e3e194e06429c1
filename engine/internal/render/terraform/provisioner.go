package terraform

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/hcl"
)

// connect finds the machine that a body's host, or that of its connection, stands for. Equal hosts are one machine.
func (w *writer) connect(s scope, body *hcl.Body) {
	if connection := nested(body, "connection"); connection != nil {
		body = connection
	}
	if host := s.eval(w.r, body.Get("host")); host.Kind != eval.Null {
		w.machine = "terraform:" + w.top.dir + ":" + host.String()
	}
}

// provision emits what a resource's provisioners upload and run.
func (w writer) provision() {
	s := w.with("self", w.attributes(w.block.name.Span()))
	w.connect(s, w.block.body)
	machine := w.machine
	for _, b := range w.block.body.Blocks {
		if b.Type.String() != "provisioner" || len(b.Labels) != 1 || quoted(b.Body.Get("when")) == "destroy" {
			continue
		}
		w.machine = machine
		w.connect(s, b.Body)
		argument := func(name string) eval.Value { return s.eval(w.r, b.Body.Get(name)) }
		switch b.Labels[0].String() {
		case "file":
			if content := argument("content"); content.Kind == eval.String {
				w.file(argument("destination").String(), content.Text)
			} else if content.Kind == eval.Null {
				w.upload(argument("source"), argument("destination").String())
			}
		case "remote-exec":
			w.script(w.texts(argument("inline"))...)
			for _, name := range slices.Concat(itemsOf(argument("script")), itemsOf(argument("scripts"))) {
				w.upload(name, "")
			}
		case "local-exec":
			if interpreter := itemsOf(argument("interpreter")); len(interpreter) == 0 || isShell(interpreter) {
				w.machine = "terraform:" + w.id + ":local"
				w.script(w.texts(argument("command"))...)
			}
		}
	}
}

func isShell(interpreter []eval.Value) bool {
	return slices.ContainsFunc(interpreter, func(word eval.Value) bool {
		return slices.Contains([]string{"sh", "bash"}, path.Base(word.String()))
	})
}

// upload emits a file of the tree as it is. The files of a folder are left to be read as plain ones.
func (w *writer) upload(name eval.Value, destination string) {
	if file := w.File(w.r, name); file != nil && w.tree.Relevant(file.Path) {
		w.file(destination, file.Text())
	}
}

// multipart emits the parts of cloud-init's provider as the MIME user data that it makes of them.
func (w *writer) multipart(parts []eval.Value) {
	const boundary = "MIMEBOUNDARY"
	texts := []source.Text{source.Plain(`Content-Type: multipart/mixed; boundary="` + boundary + "\"\nMIME-Version: 1.0\n")}
	for _, part := range parts {
		content, kind := member(part, "content"), member(part, "content_type")
		if part.Missing() {
			content, kind = part, part
		}
		if kind.Kind == eval.Null {
			kind = eval.Plain("text/plain")
		}
		texts = append(texts, source.Plain("--"+boundary), w.r.Concat(source.Plain("Content-Type: "), kind.Text))
		if merge := member(part, "merge_type"); merge.Kind == eval.String && !strings.Contains(merge.String(), "\n") {
			texts = append(texts, w.r.Concat(source.Plain("X-Merge-Type: "), merge.Text))
		}
		texts = append(texts, source.Text{}, hcl.Decoded(w.r, content))
	}
	w.built("user-data", w.lines(append(texts, source.Plain("--"+boundary+"--"))))
}
