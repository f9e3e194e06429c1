package kubecel

import (
	"strings"
	"testing"
)

func TestProblem(t *testing.T) {
	for _, test := range []struct{ expression, variable, result, want string }{
		{`has(request.resourceAttributes) && "a" in request.groups`, "request", "bool", ""},
		{`request.extra["a"].isSorted()`, "request", "bool", ""},
		{`format.dns1123Label().validate(user.username).hasValue()`, "user", "bool", ""},
		{`claims.?a.orValue("") == "b"`, "claims", "bool", ""},
		{`dyn(claims.roles).map(r, r + "x")`, "claims", "any", ""},
		{strings.Repeat("!", maxLength+1), "claims", "any", ""},
		{`request.user.groups`, "request", "bool", "does not support field selection"},
		{`request.resourceAttributes.kind == ""`, "request", "bool", "undefined field 'kind'"},
		{`request.user`, "request", "bool", "it gives string"},
		{`request.user.matches("(")`, "request", "bool", "invalid matches argument"},
		{`claims.a`, "claims", "bool", "no fixed type"},
		{`claims.roles.all(r, r != "")`, "claims", "bool", "range of a comprehension"},
		{`claims.sub`, "user", "any", "undeclared reference to 'claims'"},
		{`user.uid =`, "user", "bool", "Syntax error"},
	} {
		got, defined := Problem(test.expression, test.variable, test.result)
		if !defined || !strings.Contains(got, test.want) || test.want == "" && got != "" {
			t.Errorf("%.60s gives %q, want %q", test.expression, got, test.want)
		}
	}
	if _, defined := Problem("true", "object", "bool"); defined {
		t.Error("an unknown variable is accepted")
	}
}
