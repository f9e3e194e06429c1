// Package testkit holds code that only tests use. It may import any stage, and no product code
// may import it.
//
// The helpers keep a test down to an input and an expected result. The input is a short text
// or a txtar archive, which becomes a tree in memory. The result is compared as plain strings
// or JSON. The helpers also check what must hold for any input, such as that a span lies inside
// its file. They are separate packages so that the tests of an early stage can use one without
// importing the later stages.
//
// kubevet imitates other programs, and an expectation written down in a test only shows what its
// author believed them to do. So some tests ask the real program: they make many small mutations
// of a valid input, give each to both sides, and compare the verdicts. A false error fails the
// test, and so does catching too small a share of the inputs that the real program refuses.
// These tests need the programs installed, and run only with KUBEVET_ORACLES=1.
//
// The packages:
//
//   - sourcetest makes positioned text with holes, and checks spans.
//   - templatetest renders template projects, and compares template parsers with the real ones.
//   - checktest runs the pipeline on an archive, and inspects the rule input.
//   - parity compares kubevet with real Kubernetes binaries. It starts them in a sandbox without
//     network or privileges, since a kubelet would change the host, and caches their verdicts.
//     See docs/parity.md.
package testkit
