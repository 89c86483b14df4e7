package re

import "github.com/rewardkit/rewardkit/internal/py/runtime"

// A mappingProxy is the read-only view of a dict that Pattern.groupindex gives.
type mappingProxy struct {
	runtime.Base
	dict *runtime.Dict
}

var mappingProxyType = &runtime.Type{
	Name: "mappingproxy",
	Methods: []runtime.Builtin{
		{Name: "copy", Fn: dictMethod("copy").call},
		{Name: "get", Sig: "key, default=None, /", Fn: dictMethod("get").call},
		{Name: "items", Fn: dictMethod("items").call},
		{Name: "keys", Fn: dictMethod("keys").call},
		{Name: "values", Fn: dictMethod("values").call},
	},
}

// A dictMethod names a method that a mappingProxy passes on to its dict.
type dictMethod string

func (name dictMethod) call(th *thread, self value, args []value) (value, error) {
	return runtime.CallMethod(th, self.(*mappingProxy).dict, string(name), args, nil)
}

func (*mappingProxy) PyType() *runtime.Type { return mappingProxyType }
func (p *mappingProxy) Len() int            { return p.dict.Len() }
func (p *mappingProxy) Truth() runtime.Bool { return p.Len() > 0 }

func (p *mappingProxy) Iter(th *thread) (runtime.Iterator, error) { return runtime.Iter(th, p.dict) }
func (p *mappingProxy) Str(th *thread) (string, error)            { return runtime.Repr(th, p.dict) }

func (p *mappingProxy) Reversed(th *thread) (runtime.Iterator, error) {
	return runtime.Reversed(th, p.dict)
}

func (p *mappingProxy) Contains(th *thread, key value) (bool, error) {
	return runtime.Contains(th, p.dict, key)
}

func (p *mappingProxy) GetItem(th *thread, key value) (value, error) {
	return runtime.GetItem(th, p.dict, key)
}

func (p *mappingProxy) Repr(th *thread) (string, error) {
	dict, err := p.Str(th)
	return "mappingproxy(" + dict + ")", err
}

func (p *mappingProxy) Compare(th *thread, op runtime.Op, other value) (result, ok bool, err error) {
	result, err = runtime.Compare(th, op, p.dict, other)
	return result, true, err
}

func (p *mappingProxy) BinaryOp(th *thread, op runtime.Op, other value, reflected bool) (value, error) {
	switch {
	case op != runtime.Or:
		return nil, nil
	case reflected:
		return runtime.Binary(th, op, other, p.dict)
	}
	return runtime.Binary(th, op, p.dict, other)
}
