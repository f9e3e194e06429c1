package engine_test

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kubevet/kubevet/engine"
)

// BenchmarkUnrelatedFiles checks one node among 100,000 other files. Its metric x-read is
// the time that takes, over the time that one goroutine needs to read each file's first block.
func BenchmarkUnrelatedFiles(b *testing.B) {
	root := b.TempDir()
	if err := errors.Join(writeUnrelated(root, 100_000), os.CopyFS(root, os.DirFS("../testdata/example/nodes"))); err != nil {
		b.Fatal(err)
	}
	var reading time.Duration
	for b.Loop() {
		b.StopTimer()
		start := time.Now()
		if err := filepath.WalkDir(root, readFirstBlock); err != nil {
			b.Fatal(err)
		}
		reading += time.Since(start)
		b.StartTimer()

		w, err := engine.FindWorkspace(root, nil, nil)
		if err != nil {
			b.Fatal(err)
		}
		if result, err := engine.Check(b.Context(), w.FS, engine.Options{KubeVersion: "1.34"}); err != nil || result.Summary.Components != 1 {
			b.Fatalf("got %v and %v, want one component", result, err)
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(reading), "x-read")
}

// writeUnrelated writes files of up to 8 KiB, with names that do not rule them out.
func writeUnrelated(root string, count int) error {
	endings := []string{".yaml", ".json", ".sh", ".conf", ".txt", ""}
	for i := range count {
		folder := filepath.Join(root, fmt.Sprint(i/2000), fmt.Sprint(i/20))
		content := strings.Repeat("name: a line that is about something else, as most lines are\n", i%128+1)
		if err := errors.Join(os.MkdirAll(folder, 0o777), os.WriteFile(filepath.Join(folder, fmt.Sprint(i, endings[i%len(endings)])), []byte(content), 0o666)); err != nil {
			return err
		}
	}
	return nil
}

var block [4096]byte

func readFirstBlock(name string, entry fs.DirEntry, err error) error {
	if err != nil || entry.IsDir() {
		return err
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Read(block[:]); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}
