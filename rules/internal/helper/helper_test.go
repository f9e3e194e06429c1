package helper

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestHelpers(t *testing.T) {
	const undefined = "undefined"
	for _, test := range []struct {
		name string
		args []any
		want string // the result as it prints, or a part of an object's
	}{
		{"duration", []any{"1m30s"}, "90"},
		{"duration", []any{"30"}, undefined},
		{"is_duration", []any{int64(30)}, undefined},
		{"quantity", []any{"1Ki"}, "1024"},
		{"quantity", []any{"100m"}, "0.1"},
		{"quantity", []any{"-1.5e2"}, "-150"},
		{"quantity", []any{"Mi"}, "0"},
		{"is_quantity", []any{"1GB"}, "false"},
		{"is_quantity", []any{""}, "false"},
		{"ip", []any{"010.0.0.1"}, "address:10.0.0.1 family:4"},
		{"ip", []any{"::ffff:127.0.0.1"}, "family:4 linkLocal:false loopback:true"},
		{"is_ip", []any{"fe80::1%eth0"}, "false"},
		{"cidr", []any{"10.96.0.1/12"}, "hostBits:20 network:10.96.0.0/12 prefix:12"},
		{"is_cidr", []any{"10.0.0.0/33"}, "false"},
		{"cidr_contains", []any{"10.96.0.0/12", "10.96.0.10"}, "true"},
		{"cidr_contains", []any{"10.96.0.0/16", "10.96.0.0/12"}, "false"},
		{"cidr_overlaps", []any{"10.0.0.0/8", "fd00::/8"}, "false"},
		{"cidr_overlaps", []any{"10.0.0.0/8", "pods"}, undefined},
		{"host_port", []any{"[::1]:80"}, "host:::1 number:80"},
		{"url", []any{"https://me@a.example:8443/x?y"}, "path:/x port:8443 query:y scheme:https user:true"},
		{"is_url", []any{"10.0.0.1:6443"}, "false"},
		{"is_dns_label", []any{"a.b"}, "false"},
		{"is_dns_subdomain", []any{"a-1.b"}, "true"},
		{"is_dns_subdomain", []any{"a..b"}, "false"},
		{"is_qualified_name", []any{"example.com/A_b"}, "true"},
		{"is_qualified_name", []any{"a/b/c"}, "false"},
		{"is_label_value", []any{strings.Repeat("a", 64)}, "false"},
		{"cpuset", []any{"4,0-2,1"}, "[0 1 2 4]"},
		{"is_cpuset", []any{"3-1"}, "false"},
		{"version", []any{"v1.34.0-rc.1+a"}, "minor:34 patch:0 prerelease:rc.1"},
		{"is_version", []any{"latest"}, "false"},
		{"base64_size", []any{"YWJj\n"}, "3"},
		{"is_base64", []any{"YWJ"}, "false"},
		{"is_pem_certificate", []any{"-----BEGIN CERTIFICATE-----\nMAYwADAAAwA=\n-----END CERTIFICATE-----\n"}, "true"},
		{"is_pem_certificate", []any{"-----BEGIN CERTIFICATE-----\nYWJj\n-----END CERTIFICATE-----\n"}, "false"},
		{"is_pem_certificate", []any{"-----BEGIN CERTIFICATE----- MAYwADAAAwA= -----END CERTIFICATE-----"}, "false"},
		{"repeats", []any{[]any{"a", nil, "b", nil, "a", "a"}}, "[[4 0] [5 0]]"},
		{"suggest", []any{"IPVS", []any{"ipvs", nil, "iptables"}}, "ipvs"},
		{"suggest", []any{"v3", []any{"v1", "v2"}}, undefined},
		{"did_you_mean", []any{"sytemd", []any{"systemd"}}, " Did you mean systemd?"},
		{"cel_problem", []any{"user.groups.sort() == []", "user", "bool"}, ""},
		{"cel_problem", []any{"user.uid", "user", "bool"}, "it gives string, not bool"},
		{"cel_problem", []any{"true", "object", "bool"}, undefined},
		{"cel_verdict", []any{"user.groups.sort() == []", "user", "bool", int64(31)}, "since:34"},
		{"cel_verdict", []any{"has(request.resourceAttributes.labelSelector)", "request", "bool", int64(31)}, "gates:[AuthorizeWithSelectors]"},
		{"cel_uses", []any{"claims.?a.split(x.b)"}, "[.a .b claims.a split() x.b]"},
	} {
		i := slices.IndexFunc(All(), func(f Function) bool { return f.Name == "kube."+test.name })
		got := undefined
		if result, defined := All()[i].Call(test.args); defined {
			got = fmt.Sprint(result)
		}
		if isObject := strings.HasPrefix(got, "map["); got != test.want && (!isObject || !strings.Contains(got, test.want)) {
			t.Errorf("%s%q gives %s, want %s", test.name, test.args, got, test.want)
		}
	}
}

func TestEveryHelperIsDocumented(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/writing-rules.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, function := range All() {
		if !strings.Contains(string(manual), "`"+function.Name+"(") {
			t.Errorf("docs/writing-rules.md lacks %s", function.Name)
		}
	}
}

// FuzzHelpers checks that no text makes a helper panic, and that a parser agrees with its predicate.
func FuzzHelpers(f *testing.F) {
	for _, seed := range []string{"", "+", "1e", "00.1.2.3/08", "[::1]:1", "0-99999999999", "v1.2-", "a.?b[0]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		results := map[string]any{}
		for _, function := range All() {
			if result, defined := function.Call(slices.Repeat([]any{text}, function.Arity)); defined {
				results[function.Name] = result
			}
		}
		for name := range results {
			if results[strings.Replace(name, ".", ".is_", 1)] == false {
				t.Errorf("%s reads %q, which its predicate refuses", name, text)
			}
		}
	})
}
