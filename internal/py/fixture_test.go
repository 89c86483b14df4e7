package py_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rewardkit/rewardkit/internal/py"
	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

// A hostModule is a module whose attributes are a map.
type hostModule struct {
	runtime.Base
	attrs map[string]runtime.Value
}

func (*hostModule) PyType() *runtime.Type { return runtime.ModuleType }

func (m *hostModule) GetAttr(_ *runtime.Thread, name string) (runtime.Value, error) {
	return m.attrs[name], nil
}

// A manager logs its use, and swallows exceptions if that is its name.
type manager struct {
	runtime.Base
	name string
	log  *runtime.List
}

func (m *manager) Enter(*runtime.Thread) (runtime.Value, error) {
	m.log.Items = append(m.log.Items, runtime.Str("enter "+m.name))
	return runtime.Str(m.name), nil
}

func (m *manager) Exit(_ *runtime.Thread, exc *runtime.Exception) (bool, error) {
	entry := "exit " + m.name
	if exc != nil {
		entry += " " + exc.Class.Name
	}
	m.log.Items = append(m.log.Items, runtime.Str(entry))
	return m.name == "swallows", nil
}

// A fixture is an interpreter for a folder, with a module called host.
type fixture struct {
	*py.Interpreter
	t    testing.TB
	root string
	host *hostModule
}

func newFixture(t testing.TB) *fixture {
	log, part := runtime.NewList(nil), &hostModule{}
	f := &fixture{t: t, root: t.TempDir(), host: &hostModule{attrs: map[string]runtime.Value{"log": log, "part": part}}}
	f.host.attrs["manager"] = &runtime.Builtin{Name: "manager", Sig: "name", Fn: func(_ *runtime.Thread, _ runtime.Value, args []runtime.Value) (runtime.Value, error) {
		return &manager{name: string(args[0].(runtime.Str)), log: log}, nil
	}}
	f.Interpreter = py.New(py.Options{
		UndefinedCall: func(name string) string { return "or host." + name },
		Root:          f.root,
		Modules:       []py.HostModule{{Name: "host", Value: f.host, Missing: []string{"lacking"}}, {Name: "host.part", Value: part}},
		Predeclared:   map[string]runtime.Value{"predeclared": &runtime.Builtin{Name: "predeclared", Sig: "old=!"}},
		DisplayName:   func(path string) string { return strings.TrimPrefix(path, f.root+"/") },
	})
	return f
}

// native adds a function with no parameters to the host module.
func (f *fixture) native(name string, fn func(th *runtime.Thread)) {
	f.host.attrs[name] = &runtime.Builtin{Name: name, Fn: func(th *runtime.Thread, _ runtime.Value, _ []runtime.Value) (runtime.Value, error) {
		fn(th)
		return nil, nil
	}}
}

// write makes a file in the suite and returns its path.
func (f *fixture) write(name, text string) string {
	f.t.Helper()
	path := filepath.Join(f.root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		f.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		f.t.Fatal(err)
	}
	return path
}

// run runs a file that must not fail.
func (f *fixture) run(name, text string) *runtime.SourceModule {
	f.t.Helper()
	module, err := f.RunFile(f.t.Context(), f.write(name, text))
	if err != nil {
		f.t.Fatalf("%v\n%s", err, err.(*py.Error).Traceback)
	}
	return module.Globals
}

// eachFile runs a subtest for each file that matches a pattern.
func eachFile(t *testing.T, pattern string, test func(t *testing.T, name, text string)) {
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no file matches %s: %v", pattern, err)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, filepath.Base(path), string(text)) })
	}
}
