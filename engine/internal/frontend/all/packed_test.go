package all_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kubevet/kubevet/engine"
)

func packed(text string) string {
	var data bytes.Buffer
	w := gzip.NewWriter(&data)
	_, _ = w.Write([]byte(text)) // a buffer takes everything
	w.Close()
	return data.String()
}

func TestPackedUserData(t *testing.T) {
	const script = "#!/bin/sh\necho KUBELET_EXTRA_ARGS=--node-ipp=1 >/etc/default/kubelet\n"
	deep := "Content-Type: text/x-shellscript\n\n" + script
	for i := range 20 {
		deep = fmt.Sprintf("Content-Type: multipart/mixed; boundary=B%d\n\n--B%[1]d\n%s\n--B%[1]d--\n", i, deep)
	}
	for name, c := range map[string]struct{ content, want string }{
		"user-data.gz": {packed(script), "--node-ipp"},
		"archive.gz":   {packed(script), ""},
		"huge":         {base64.StdEncoding.EncodeToString([]byte(packed(script + strings.Repeat("#\n", 3<<20)))), "larger than"},
		"deep":         {deep, "more than 8 deep"},
	} {
		result, err := engine.Check(t.Context(), fstest.MapFS{name: {Data: []byte(c.content)}}, engine.Options{KubeVersion: "1.34"})
		if err != nil {
			t.Fatal(err)
		}
		if got := result.Findings; len(got) != min(1, len(c.want)) || len(got) == 1 && !strings.Contains(got[0].Message, c.want) {
			t.Errorf("%s: got %v, want %q", name, got, c.want)
		}
	}
}
