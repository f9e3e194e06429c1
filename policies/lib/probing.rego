# METADATA
# description: The health probes of a component's container.
package lib.probing

# A probe has the settings to blame for it, where a file writes it.
written contains {"name": name, "get": probe.httpGet, "blame": [["container.spec", name, "httpGet"]]} if {
	some name in ["livenessProbe", "readinessProbe", "startupProbe"]
	probe := input.container.spec[name]
}

port_of(get) := get.port if is_number(get.port)

port_of(get) := [port.containerPort | some port in input.container.spec.ports; port.name == get.port][0]

failure(probe, blame, problem, remedy) := {
	"blame": array.concat(blame, probe.blame),
	"message": $"{problem}, so {probe.name} fails though {input.component} runs. {remedy}",
}
