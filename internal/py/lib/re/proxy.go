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
		{Name: "copy", Fn: proxyCopy},
		{Name: "get", Sig: "key, default=None, /", Fn: proxyGet},
		{Name: "items", Fn: proxyItems},
		{Name: "keys", Fn: proxyKeys},
		{Name: "values", Fn: proxyValues},
	},
}

func proxyCopy(th *thread, p value, a []value) (value, error)   { return callDict(th, p, "copy", a) }
func proxyGet(th *thread, p value, a []value) (value, error)    { return callDict(th, p, "get", a) }
func proxyItems(th *thread, p value, a []value) (value, error)  { return callDict(th, p, "items", a) }
func proxyKeys(th *thread, p value, a []value) (value, error)   { return callDict(th, p, "keys", a) }
func proxyValues(th *thread, p value, a []value) (value, error) { return callDict(th, p, "values", a) }

// callDict passes a method call on from a proxy to its dict.
func callDict(th *thread, proxy value, method string, args []value) (value, error) {
	return runtime.CallMethod(th, proxy.(*mappingProxy).dict, method, args, nil)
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
