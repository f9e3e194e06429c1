package terminal

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgress(t *testing.T) {
	for runTime, want := range map[time.Duration]string{
		quietTime / 2:             "",
		quietTime + refreshTime/2: clearLine + "kubevet: reading, 1 of 2" + clearLine,
	} {
		synctest.Test(t, func(t *testing.T) {
			var screen strings.Builder
			progress := StartProgress(&screen)
			progress.Update("reading", 1, 2)
			time.Sleep(runTime)
			progress.Stop()
			if screen.String() != want {
				t.Errorf("after %v: got %q, want %q", runTime, &screen, want)
			}
		})
	}
}
