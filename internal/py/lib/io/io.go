// Package io is Python's io module: files in memory, and the names of what
// package files provides.
package io

import (
	"github.com/rewardkit/rewardkit/internal/py/lib/files"
	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

type (
	thread = runtime.Thread
	value  = runtime.Value
)

// Module is io.
var Module = &runtime.ModuleDef{
	Name:  "io",
	Types: []*runtime.Type{bytesIOType, stringIOType, files.UnsupportedOperation},
	Funcs: []runtime.Builtin{
		{Name: "open", Sig: "file, mode='r', buffering=-1, encoding=None, errors=None, newline=None, closefd=!, opener=!", Fn: open},
	},
	Attrs: []runtime.Attr{
		{Name: "DEFAULT_BUFFER_SIZE", Get: func(*thread, value) (value, error) { return runtime.MakeInt(8192), nil }},
		{Name: "SEEK_SET", Get: func(*thread, value) (value, error) { return runtime.MakeInt(0), nil }},
		{Name: "SEEK_CUR", Get: func(*thread, value) (value, error) { return runtime.MakeInt(1), nil }},
		{Name: "SEEK_END", Get: func(*thread, value) (value, error) { return runtime.MakeInt(2), nil }},
	},
	Missing: "BlockingIOError BufferedIOBase BufferedRWPair BufferedRandom BufferedReader BufferedWriter FileIO IOBase " +
		"IncrementalNewlineDecoder RawIOBase TextIOBase TextIOWrapper abc open_code text_encoding",
}

// Types lists the classes that the module does not name.
var Types = []*runtime.Type{memoryType}

func open(th *thread, _ value, args []value) (value, error) {
	return runtime.Builtins.Func("open").Fn(th, nil, args)
}

var (
	memoryType = &runtime.Type{
		Name: "_IOBase", Module: "_io", Missing: "detach fileno",
		Methods: []runtime.Builtin{
			{Name: "close", Fn: closeMemory},
			{Name: "flush", Fn: flush},
			{Name: "getvalue", Fn: getValue},
			{Name: "isatty", Fn: func(_ *thread, m value, _ []value) (value, error) { return runtime.False, m.(*memory).checkOpen() }},
			{Name: "read", Sig: "size=-1, /", Fn: read},
			{Name: "readable", Fn: able},
			{Name: "readline", Sig: "size=-1, /", Fn: readLine},
			{Name: "readlines", Sig: "hint=-1, /", Fn: readLines},
			{Name: "seek", Sig: "pos, whence=0, /", Fn: seek},
			{Name: "seekable", Fn: able},
			{Name: "tell", Fn: tell},
			{Name: "truncate", Sig: "size=None, /", Fn: truncate},
			{Name: "writable", Fn: able},
			{Name: "write", Sig: "data, /", Fn: write},
			{Name: "writelines", Sig: "lines, /", Fn: writeLines},
		},
		Attrs: []runtime.Attr{
			{Name: "closed", Get: func(_ *thread, m value) (value, error) { return runtime.Bool(m.(*memory).closed), nil }},
		},
	}
	stringIOType = &runtime.Type{
		Name: "StringIO", Module: "_io", Bases: []*runtime.Type{memoryType},
		New:     &runtime.Builtin{Sig: "initial_value='', newline=?", Fn: newStringIO},
		Missing: "encoding errors line_buffering newlines",
	}
	bytesIOType = &runtime.Type{
		Name: "BytesIO", Module: "_io", Bases: []*runtime.Type{memoryType},
		New:     &runtime.Builtin{Sig: "initial_bytes=b''", Fn: newBytesIO},
		Methods: []runtime.Builtin{{Name: "read1", Sig: "size=-1, /", Fn: read}},
		Missing: "getbuffer readinto readinto1",
	}
)
