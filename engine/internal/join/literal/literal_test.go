package literal

import "testing"

func TestSyntax(t *testing.T) {
	for name, test := range map[string]struct {
		accepts   func(string) bool
		good, bad []string
	}{
		"duration":   {Duration, []string{"0", "1h30m", "-1.5s"}, []string{"", "60", "1d"}},
		"quantity":   {Quantity, []string{"1", "100Mi", "0.5", "1e3", "+5m"}, []string{"", "1MB", "1K", "1 Gi", "10%"}},
		"ip":         {IP, []string{"192.0.2.1", "192.000.002.001", "::"}, []string{"", "localhost", "fe80::1%eth0", "192.0.2.1/24"}},
		"ip port":    {IPPort, []string{"0.0.0.0:10249", "[::]:0"}, []string{"0.0.0.0", ":10249", "localhost:1", "0.0.0.0:http"}},
		"port range": {PortRange, []string{"", "80", "1-65535", "30000+100"}, []string{"2-1", "1-65536", "1:2", "-1"}},
		"vmodule":    {VModule, []string{"", "a*=4,b=0,"}, []string{"4", "=4", "a=-1"}},
	} {
		for want, texts := range map[bool][]string{true: test.good, false: test.bad} {
			for _, text := range texts {
				if test.accepts(text) != want {
					t.Errorf("%s: %q does not give %v", name, text, want)
				}
			}
		}
	}
}
