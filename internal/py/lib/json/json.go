// Package json is Python's json module. Package data parses; here are the
// interpreter's values, the hooks and the encoder.
package json

import "github.com/rewardkit/rewardkit/internal/py/runtime"

type (
	thread = runtime.Thread
	value  = runtime.Value
)

// The keyword arguments that newDecoder and newEncoder read, in their order.
const (
	decoderParams = "object_hook=None, parse_float=None, parse_int=None, parse_constant=None, " +
		"object_pairs_hook=None, strict=True"
	encoderParams = "skipkeys=False, ensure_ascii=True, check_circular=True, allow_nan=True, " +
		"indent=None, separators=None, default=None, sort_keys=False"
)

// Module is json.
var Module = &runtime.ModuleDef{
	Name: "json",
	Funcs: []runtime.Builtin{
		{Name: "decode", Sig: "x, default=?", Star: true, Fn: starDecode},
		{Name: "dump", Sig: "obj, fp, *, " + encoderParams + ", cls=!", Fn: dump},
		{Name: "dumps", Sig: "obj, *, " + encoderParams + ", cls=!", Fn: dumps},
		{Name: "encode", Sig: "x, /", Star: true, Fn: starEncode},
		{Name: "load", Sig: "fp, *, " + decoderParams + ", cls=!", Fn: load},
		{Name: "loads", Sig: "s, *, " + decoderParams + ", cls=!", Fn: loads},
	},
	Types: []*runtime.Type{DecodeError, decoderType},
	Attrs: []runtime.Attr{
		{Name: "decoder", Get: func(th *thread, _ value) (value, error) { return th.Import(DecoderModule), nil }},
	},
	Missing: "JSONEncoder codecs detect_encoding encoder scanner tool",
}

// DecoderModule is json.decoder, where checks often look for the exception.
var DecoderModule = &runtime.ModuleDef{
	Name:  "json.decoder",
	Types: []*runtime.Type{DecodeError, decoderType},
	Missing: "BACKSLASH FLAGS HEXDIGITS JSONArray JSONObject NaN NegInf PosInf STRINGCHUNK WHITESPACE " +
		"WHITESPACE_STR c_scanstring py_scanstring re scanner scanstring",
}
