# METADATA
# description: What to call the type of a flag or field.
package lib.types

name(type) := phrases[type] if {
	type in object.keys(phrases)
} else := $"a value of type {type}"

phrases := {
	"bool": "true or false",
	"int": "a whole number",
	"int32": "a whole number of at most 32 bits",
	"int32Slice": "whole numbers with commas between them",
	"int64": "a whole number",
	"uint": "a whole number that is not negative",
	"uint32": "a whole number that is not negative, of at most 32 bits",
	"uint64": "a whole number that is not negative",
	"float": "a number",
	"float32": "a number",
	"float64": "a number",
	"duration": "a duration with a unit, such as 30s or 1h30m",
	"nanoseconds": "a whole number of nanoseconds, such as 5000000000 for 5s",
	"quantity": "a quantity, such as 500m or 1Gi",
	"ip": "an IP address",
	"ipport": "an IP address, with or without a port",
	"portRange": "a range of ports, such as 30000-32767",
	"version": "true, false or raw",
	"vmodule": "pairs of the form PATTERN=LEVEL",
	"severity": "INFO, WARNING, ERROR or FATAL",
	"traceLocation": "a place such as file.go:234",
	"csv": "a list with commas between its items, and balanced quotes",
	"gate": "pairs of the form Name=true or Name=false",
	"key=value": "pairs of the form key=value",
	"key:value": "pairs of the form key:value",
	"key<value": "pairs of the form signal<amount",
	"string": "a string",
	"bytes": "base64 text",
	"time": "a time such as 2030-01-31T12:00:00Z",
	"intOrString": "a whole number or a string",
	"list": "a list",
	"map": "a map",
	"object": "a map",
}
