package catalog

import "testing"

func TestCustomaryFlagsExist(t *testing.T) {
	for _, r := range curatedTable("kubeadm-flags")() {
		for _, component := range r.list("of") {
			_, exists := FlagHistory(Component(component), r.key).At(min(r.to, Newest()))
			expect(t, component+" has --"+r.key, exists, true)
		}
	}
	expect(t, "--port on 1.22", IsCustomary(Scheduler, "port", 22), true)
	expect(t, "--port on 1.23", IsCustomary(Scheduler, "port", 23), false)
}
