package runtimes_test

import (
	"bufio"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/testkit/checktest"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
	"github.com/kubevet/kubevet/rules"
)

// drawConfig returns a configuration with the keys that the rules judge, under any version and name.
func drawConfig(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	const full = `plugins."io.containerd.grpc.v1.cri"`
	head, plugin, _ := strings.Cut(pick("|plugins.cri", "|"+full, "version = 2\n|"+full, "version = 2\n|"+full, "version = 2\n|"+full, "version = 2\n|plugins.cri"), "|")
	return head + pick("", "", "", "", "", "", "disabled_plugins = ['cri']\n", "disabled_plugins = ['io.containerd.grpc.v1.cri']\n") +
		strings.ReplaceAll(pick("", "", "[@]\nsystemd_cgroup = false\n", "[@]\nsystemd_cgroup = true\n")+
			pick("", "", "", "[@.containerd]\ndefault_runtime_name = 'other'\n")+
			pick("", "[@.containerd.runtimes]\n", "[@.containerd.runtimes.runc]\nruntime_type = 'io.containerd.runc.v2'\n", "[@.containerd.runtimes.runc.options]\nSystemdCgroup = true\n")+
			pick("", "", "[@.containerd.runtimes.other]\nruntime_type = 'io.containerd.runc.v2'\n")+
			pick("", "[@.registry]\nconfig_path = '/etc/containerd/certs.d'\n")+
			pick("", "", "[@.registry.mirrors]\n", "[@.registry.mirrors.a]\nendpoint = []\n", "[@.registry.configs.a.tls]\nca_file = ''\n"), "@", plugin)
}

// servesCRI starts containerd without a network or privileges, and reports whether its CRI plugin takes the configuration.
func servesCRI(t *testing.T, program, config string) bool {
	t.Helper()
	dir := t.TempDir()
	templatetest.Write(t, dir, map[string]string{"config.toml": config})
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	sandbox := "--unshare-all --die-with-parent --uid 65534 --gid 65534 --cap-drop ALL --clearenv --ro-bind /usr /usr --symlink usr/lib /lib --symlink usr/lib64 /lib64 " +
		"--proc /proc --remount-ro /proc --dev /dev --tmpfs /tmp --tmpfs /run --tmpfs /var --tmpfs /etc"
	command := exec.CommandContext(ctx, "bwrap", append(strings.Fields(sandbox), "--ro-bind", dir, "/etc/containerd", "--ro-bind", program, "/containerd", "/containerd")...)
	output, err := command.StderrPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		stop()
		_ = command.Wait() // it is killed
	}()
	loads := false
	for lines := bufio.NewScanner(output); lines.Scan(); {
		switch line := lines.Text(); {
		case strings.Contains(line, "invalid plugin config"), strings.Contains(line, "failed to load TOML"):
			return false
		case strings.Contains(line, `loading plugin \"io.containerd.grpc.v1.cri\"`):
			loads = true
		case strings.Contains(line, "serving..."), strings.Contains(line, "failed to get listener"):
			// The plugins are loaded. Without privileges, it may not be able to give its socket away.
			return loads
		}
	}
	t.Fatalf("containerd ended without a verdict on\n%s", config)
	return false
}

func TestErrorsAreThoseOfContainerd(t *testing.T) {
	program, err := exec.LookPath("containerd")
	if os.Getenv("KUBEVET_ORACLES") == "" || err != nil {
		t.Skip("needs KUBEVET_ORACLES=1 and containerd 1.x")
	}
	if version, _ := exec.CommandContext(t.Context(), program, "--version").Output(); !strings.Contains(strings.ReplaceAll(string(version), " v", " "), " 1.") {
		t.Skipf("needs containerd 1.x, and not %s", version)
	}
	if program, err = filepath.Abs(program); err != nil {
		t.Fatal(err)
	}
	const archive = "-- etc/containerd/config.toml --\n%s-- etc/kubernetes/kubeadm.yaml --\napiVersion: kubeadm.k8s.io/v1beta3\nkind: InitConfiguration\n"
	random, refused := rand.New(rand.NewPCG(1, 2)), 0
	for range 80 {
		config := drawConfig(random)
		findings := checktest.Run(t, checktest.Options(t, "1.29", fmt.Sprintf(archive, config))).Findings
		fails := slices.ContainsFunc(findings, func(f judge.Finding) bool { return f.Level() == rules.Error })
		if fails {
			refused++
		}
		if fails == servesCRI(t, program, config) {
			t.Errorf("kubevet gives an error: %t, and containerd disagrees, on\n%s", fails, config)
		}
	}
	t.Logf("%d are refused", refused)
}
