package goproc

import (
	"fmt"
	"os"
	"reflect"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// The test binary is also the program under control, when it is given this argument.
const subjectArg = "subject"

type subject struct {
	time.Time
	Name    string `json:"name"`
	sizes   []uint16
	byName  map[string]uint64
	label   fmt.Stringer
	current atomic.Pointer[string]
}

const entries = 2000 // enough for a map of several tables

func TestMain(m *testing.M) {
	if len(os.Args) < 2 || os.Args[1] != subjectArg {
		m.Run()
		return
	}
	s := &subject{Name: "node", sizes: []uint16{3, 5}, byName: map[string]uint64{}, label: time.March}
	s.current.Store(&s.Name)
	for i := range uint64(entries) {
		s.byName[strconv.FormatUint(i, 10)] = i
	}
	stop(s, shout("a"), shout("b"))
}

//go:noinline
func shout(text string) string { return strings.ToUpper(text) + "!" }

//go:noinline
func stop(s *subject, words ...string) { fmt.Fprintln(os.Stderr, s.label.String(), words) }

func start(t *testing.T) *Process {
	t.Helper()
	p, err := Start(os.Args[0], subjectArg)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return p
}

func runToSubject(p *Process) Value {
	p.RunTo(p.Func("goproc.stop"))
	return p.At(p.Type("*goproc.subject").Elem(), p.Arg(0))
}

func expect[T any](t *testing.T, p *Process, got, want T) {
	t.Helper()
	if p.Err() != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v (%v), want %v", got, p.Err(), want)
	}
}

func TestValues(t *testing.T) {
	p := start(t)
	s := runToSubject(p)
	expect(t, p, s.Field("Name").Text(), "node")
	expect(t, p, s.Field("sizes").Items()[1].Uint(), 5)
	expect(t, p, s.Field("label").Elem().Uint(), uint64(time.March))
	current, _ := s.Field("current").Load()
	expect(t, p, current.Text(), "node")

	all := s.Field("byName").Entries()
	expect(t, p, len(all), entries)
	for _, entry := range all {
		expect(t, p, entry.Key.Text(), strconv.FormatUint(entry.Value.Uint(), 10))
	}
}

func TestTypes(t *testing.T) {
	p := start(t)
	typ := runToSubject(p).Type
	for i, field := range typ.Fields() {
		want := reflect.TypeFor[subject]().Field(i)
		expect(t, p,
			fmt.Sprint(field.Name, field.Tag, field.Type.Name, field.Type.Kind, field.Exported, field.Embedded),
			fmt.Sprint(want.Name, want.Tag, want.Type.String(), want.Type.Kind(), want.IsExported(), want.Anonymous))
	}
	expect(t, p, typ.Package(), reflect.TypeFor[subject]().PkgPath())
	expect(t, p, []bool{typ.HasMethod("UnmarshalJSON"), typ.HasMethod("Missing")}, []bool{true, false})
}

func TestWatchAndCall(t *testing.T) {
	p := start(t)
	shout := p.Func("goproc.shout")
	seen := map[string]bool{}
	p.Watch(shout, func() { seen[p.Text(p.Arg(0), p.Arg(1))] = true })
	s := runToSubject(p)
	expect(t, p, seen, map[string]bool{"a": true, "b": true})

	result := p.Call(shout, 2, p.NewString("hello")...)
	expect(t, p, p.Text(result[0], result[1]), "HELLO!")
	result = s.Field("label").CallMethod("String", 2)
	expect(t, p, p.Text(result[0], result[1]), "March")
}

func TestTheFirstFailureIsKept(t *testing.T) {
	p := start(t)
	runToSubject(p).Field("missing").Field("other")
	if err := p.Err(); err == nil || !strings.Contains(err.Error(), "no field missing") {
		t.Errorf("got %v", err)
	}
}

func TestAProgramThatEndsEarlyIsAFailure(t *testing.T) {
	p := start(t)
	p.RunTo(p.Func("goproc.TestTypes"))
	if err := p.Err(); err == nil || !strings.Contains(err.Error(), "ended early") {
		t.Errorf("got %v", err)
	}
}
