package engine_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// site is a random repository, with what its author knows of it: which node runs which version, and gets which file.
type site struct {
	files map[string]string
	nodes []siteNode
	// plain says that it has no trap, so every fix is to be made.
	plain bool
}

type siteNode struct {
	minor catalog.Minor
	// start returns the command line of each program, and the kubelet's configuration file.
	start func(files map[string]string) (commands [][]string, config string)
}

// siteMaker draws sites. A plain one has only the target's version, one program, and the same files on every node.
type siteMaker struct {
	nodeMaker
	plain bool
}

func (m siteMaker) trap() bool { return !m.plain && m.IntN(2) == 0 }

func (m siteMaker) minors() []catalog.Minor {
	minors := []catalog.Minor{propertyMinor, propertyMinor, propertyMinor}
	for i := 1; i < len(minors); i++ {
		if m.trap() {
			minors[i] = pick[catalog.Minor](m.nodeMaker, 21, 22, 23, 24, 25, 29, 33)
		}
	}
	return minors
}

func (m siteMaker) some(flags ...string) []string {
	m.Shuffle(len(flags), func(i, j int) { flags[i], flags[j] = flags[j], flags[i] })
	return flags[:1+m.IntN(len(flags))]
}

const (
	unitPath    = "/etc/systemd/system/kubelet.service"
	shipperPath = "/etc/systemd/system/shipper.service"
	envPath     = "/etc/kubernetes/flags.env"
	configPath  = "/etc/kubernetes/kubelet.yaml"
)

// hostFiles returns the files of a node by their paths there. Only the first node gets the environment file if it is optional.
func (m siteMaker) hostFiles(optional bool) map[string]string {
	flags := m.some("--network-plugin=cni", "--logtostderr=false", "--log-dir=/var/log", "--max-pods=20", "--cluster-domain=example.com",
		"--container-runtime=remote", "--feature-gates=EphemeralContainers=true", "--cgroup-driver=systemd")
	half := m.IntN(len(flags) + 1)
	include := "EnvironmentFile=" + envPath
	if optional {
		include = "EnvironmentFile=-" + envPath
	}
	files := map[string]string{
		configPath: "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n" + pick(m.nodeMaker, "", "maxPods: 30\n"),
		envPath:    `ARGS="` + strings.Join(append([]string{"--v=2"}, flags[:half]...), " ") + "\"\n",
		unitPath: "[Service]\n" + include + "\nExecStart=/usr/bin/kubelet --kubeconfig=/k --config=" + configPath + " " +
			strings.Join(slices.Insert(slices.Clone(flags[half:]), m.IntN(len(flags)-half+1), "$ARGS"), " ") + "\n",
	}
	if m.trap() {
		files[shipperPath] = "[Service]\n" + include + "\nExecStart=/usr/bin/shipper $ARGS\n"
	} else if m.trap() {
		files[unitPath] += "ExecStartPost=/usr/bin/announce $ARGS\n"
	}
	return files
}

// startUnits does what systemd does with these few settings.
func startUnits(installed map[string]string) (commands [][]string, config string) {
	args := strings.Trim(strings.TrimPrefix(installed[envPath], "ARGS="), "\"\n")
	for line := range strings.Lines(installed[unitPath] + installed[shipperPath]) {
		if key, command, _ := strings.Cut(line, "="); strings.HasPrefix(key, "Exec") {
			commands = append(commands, strings.Fields(os.Expand(command, func(string) string { return args })))
		}
	}
	return commands, installed[configPath]
}

// hosts makes nodes that read each installed file from the tree in a given way.
func (m siteMaker) hosts(s *site, minors []catalog.Minor, optional bool, read func(files map[string]string, install string) string) {
	for i, minor := range minors {
		s.nodes = append(s.nodes, siteNode{minor, func(files map[string]string) ([][]string, string) {
			installed := map[string]string{}
			for _, install := range []string{unitPath, shipperPath, envPath, configPath} {
				if install != envPath || !optional || i == 0 {
					installed[install] = read(files, install)
				}
			}
			return startUnits(installed)
		}})
	}
}

func base(install string) string { return install[strings.LastIndexByte(install, '/')+1:] }

func (m siteMaker) ansible() site {
	s, minors, optional := site{files: map[string]string{}}, m.minors(), m.trap()
	files := m.hostFiles(optional)
	for _, install := range slices.Sorted(maps.Keys(files)) {
		s.files["roles/node/files/"+base(install)] = files[install]
		s.files["roles/node/tasks/main.yml"] += fmt.Sprintf("- copy: {src: %s, dest: %s}\n", base(install), install)
		if install == envPath && optional {
			s.files["roles/node/tasks/main.yml"] += "  when: inventory_hostname == 'n0'\n"
		}
	}
	for i, minor := range minors {
		switch m.IntN(3) {
		case 0:
			s.files[fmt.Sprintf("host_vars/n%d.yml", i)] = fmt.Sprintf("kube_version: v%s.1\n", minor)
		case 1:
			s.files[fmt.Sprintf("inventories/%d/group_vars/all.yml", i)] = fmt.Sprintf("kube_version: %q\n", minor)
		default:
			s.files[fmt.Sprintf("inventories/%d/hosts.ini", i)] = fmt.Sprintf("[nodes]\nn%d kube_version=%s.0\n", i, minor)
		}
	}
	m.hosts(&s, minors, optional, func(files map[string]string, install string) string { return files["roles/node/files/"+base(install)] })
	return s
}

func (m siteMaker) script() site {
	minors, optional := m.minors(), m.trap()
	script, files := "#!/bin/bash\ncase $HOSTNAME in\n", m.hostFiles(optional)
	for i, minor := range minors {
		script += fmt.Sprintf("n%d) apt-get install kubelet=%s.0-00 ;;\n", i, minor)
	}
	script += "esac\n"
	for _, install := range slices.Sorted(maps.Keys(files)) {
		write := fmt.Sprintf("cat > %s <<'END'\n%sEND\n", install, files[install])
		if install == envPath && optional {
			write = fmt.Sprintf(pick(m.nodeMaker, "if is-first; then\n%sfi\n", "is-first && %s", "first() {\n%s}\nis-first && first\n"), write)
		}
		script += write
	}
	s := site{files: map[string]string{"node.sh": script}}
	m.hosts(&s, minors, optional, func(files map[string]string, install string) string {
		_, body, _ := strings.Cut(files["node.sh"], install+" <<'END'\n")
		body, _, _ = strings.Cut(body, "END\n")
		return body
	})
	return s
}

func (m siteMaker) folders() site {
	s, minors, optional := site{files: map[string]string{}}, m.minors(), m.trap()
	place := func(install string) string {
		if install == envPath && optional {
			return "hosts/n0/" + base(install)
		}
		return base(install)
	}
	for install, content := range m.hostFiles(optional) {
		s.files[place(install)] = content
	}
	for i, minor := range minors {
		s.files[fmt.Sprintf("hosts/n%d/versions", i)] = fmt.Sprintf("KUBERNETES_VERSION=%s.2\n", minor)
	}
	m.hosts(&s, minors, optional, func(files map[string]string, install string) string { return files[place(install)] })
	return s
}

func (m siteMaker) kustomize() site {
	command := append([]string{"kube-scheduler"}, m.some("--port=0", "--v=2", "--logtostderr=false", "--profiling=false", "--feature-gates=EphemeralContainers=true")...)
	pod := "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec:\n  containers:\n  - name: p\n    image: registry.k8s.io/kube-scheduler:v1.34.0\n" +
		"    command: [" + strings.Join(command, ", ") + "]\n"
	s := site{files: map[string]string{"base/pod.yaml": pod, "base/kustomization.yaml": "resources: [pod.yaml]\n"}}
	for i, minor := range m.minors() {
		overlay, index := fmt.Sprintf("resources: [../base]\nimages:\n- {name: registry.k8s.io/kube-scheduler, newTag: v%s.0}\n", minor), 0
		if m.trap() {
			index = 1 + m.IntN(len(command)-1)
			overlay += fmt.Sprintf("patches:\n- target: {kind: Pod}\n  patch: |\n    - {op: replace, path: /spec/containers/0/command/%d, value: --leader-elect=false}\n", index)
		}
		s.files[fmt.Sprintf("c%d/kustomization.yaml", i)] = overlay
		s.nodes = append(s.nodes, siteNode{minor, func(files map[string]string) ([][]string, string) {
			words := strings.Split(regexp.MustCompile(`command: \[(.*)\]`).FindStringSubmatch(files["base/pod.yaml"])[1], ", ")
			if index >= len(words) {
				return nil, ""
			} else if index > 0 {
				words[index] = "--leader-elect=false"
			}
			return [][]string{words}, ""
		}})
	}
	return s
}

// behaviour says what each program of a node does. A component that refuses to start has no entry.
func (n siteNode) behaviour(t *testing.T, files map[string]string) map[string]string {
	t.Helper()
	commands, config := n.start(files)
	programs := map[string]string{}
	for _, command := range commands {
		program := base(command[0])
		if !strings.HasPrefix(program, "kube") {
			programs[program] = strings.Join(command, " ")
		} else if settings, starts := n.settings(t, catalog.Component(program), command[1:], config); starts {
			programs[program] = fmt.Sprint(settings)
		}
	}
	return programs
}

// settings lays flags over a configuration file, and leaves out the flags and gates that have their defaults.
func (n siteNode) settings(t *testing.T, component catalog.Component, args []string, config string) (settings map[string]any, starts bool) {
	t.Helper()
	settings = map[string]any{}
	if err := yaml.Unmarshal([]byte("kind: none\n"+strings.Replace(config, "kind:", "was:", 1)), &settings); err != nil {
		t.Fatal(err)
	}
	gates, _ := settings["featureGates"].(map[string]any)
	gates = maps.Collect(maps.All(gates))
	delete(settings, "featureGates")
	for _, arg := range args {
		name, value, _ := strings.Cut(strings.TrimPrefix(arg, "--"), "=")
		switch flag, exists := catalog.Flags(component, n.minor)[name]; {
		case !exists:
			return nil, false
		case name == "feature-gates":
			gate, on, _ := strings.Cut(value, "=")
			gates[gate] = on == "true"
		case component == catalog.Kubelet && flag.Field != "":
			settings[flag.Field] = value
		case value != flag.Default:
			settings[name] = value
		}
	}
	for name, on := range gates {
		if gate, exists := catalog.Gates(component, n.minor)[name]; !exists {
			return nil, false
		} else if on != gate.Default {
			settings[name] = on
		}
	}
	return settings, true
}

// TestSafeFixesChangeNoNodeOrProgram deploys random sites before and after the fixes, by a model
// that shares only the catalog with the engine. It also holds a plain check to what the fixes do.
func TestSafeFixesChangeNoNodeOrProgram(t *testing.T) {
	const sites = 160
	var changed, compared atomic.Int64
	t.Cleanup(func() {
		if changed.Load() < sites/3 || compared.Load() < sites {
			t.Errorf("only %d sites were fixed, and %d programs compared", changed.Load(), compared.Load())
		}
	})
	for seed := range uint64(sites) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			m := siteMaker{nodeMaker{rand.New(rand.NewPCG(seed, 1))}, seed%5 == 0}
			s := []func() site{m.ansible, m.script, m.folders, m.kustomize}[seed%4]()
			s.plain = m.plain
			after := s.fix(t, engine.Options{KubeVersion: propertyMinor.String()})
			if !maps.Equal(s.files, after) {
				changed.Add(1)
			}
			for i, node := range s.nodes {
				now := node.behaviour(t, after)
				for program, was := range node.behaviour(t, s.files) {
					if compared.Add(1); now[program] != was {
						t.Errorf("on node %d, with %s, %s had %s and has %q, in\n%q\nand then\n%q", i, node.minor, program, was, now[program], s.files, after)
					}
				}
				if s.plain && len(now) == 0 {
					t.Errorf("node %d does not start from %q", i, after)
				}
			}
		})
	}
}

// fix returns the fixed files. Each finding must be gone if a check calls its fix safe, and else be left.
func (s site) fix(t *testing.T, o engine.Options) map[string]string {
	t.Helper()
	tree := fstest.MapFS{}
	for name, content := range s.files {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
	}
	checked, err := engine.Check(t.Context(), tree, o)
	if err != nil {
		t.Fatal(err)
	}
	fixes, err := engine.Fix(t.Context(), tree, o, false)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range checked.Findings {
		left := slices.ContainsFunc(fixes.After.Findings, func(other engine.Finding) bool { return other.Message == f.Message })
		// The flag goes with its last gate.
		emptied := !left && strings.HasPrefix(f.Message, "--feature-gates")
		if f.Fix != nil && !emptied && (f.Fix.Safe == left || s.plain && left) {
			t.Errorf("%s Its fix is safe: %t, and it is left: %t, in\n%q\n%s", f.Message, f.Fix.Safe, left, s.files, describeFixes(fixes))
		}
	}
	after := maps.Clone(s.files)
	for _, file := range fixes.Files {
		after[file.Path] = string(file.New)
	}
	return after
}
