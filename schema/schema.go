// Package schema reads the TOML files of a suite: judges and reward.toml.
//
// [Load] tells what a file is and decodes it into a [JudgeFile] or a
// [RewardFile]. Decoding is strict and does not stop: every mistake becomes a
// diagnostic with its line, and the rest of the file is still returned, so that
// a caller can go on to the rules that span files. A key that is absent or
// faulty holds its default. Each table embeds a [Table], which tells which keys
// were written, and where.
//
// The structs' tags are the one statement of each key's name, default, allowed
// values and meaning. The decoder enforces them, and [JudgeSchema] and
// [RewardSchema] publish them as JSON Schema.
//
// The package reads no other file and knows nothing of a folder's inputs.
package schema

import "github.com/rewardkit/rewardkit/internal/diag"

// A Kind is the part that a TOML file plays in a suite.
type Kind int

// The kinds of file.
const (
	KindOther    Kind = iota // data, which a suite ignores
	KindJudge                // [judge] and [[criterion]], under any file name
	KindReward               // any other reward.toml
	KindNearMiss             // may be meant as a judge and cannot be read as one; always an error
)

// A File is a decoded TOML file.
type File struct {
	Kind   Kind
	Judge  *JudgeFile  // set for KindJudge alone
	Reward *RewardFile // set for KindReward alone; empty when the file does not parse
}

// Options relax decoding for older suites. The zero value is strict.
type Options struct {
	// WarnUnknown makes an unknown key a warning. An unknown value stays an error.
	WarnUnknown bool

	// Ignore lists keys of reward.toml, as dotted paths without indices such as
	// "scoring" and "reward.weights", that are passed over with a warning.
	Ignore []string
}

// Load reads and decodes the TOML file at path, which diagnostics call name.
func Load(path, name string, opts Options) (File, diag.List) {
	return File{}, diag.List{{Pos: diag.Pos{File: name}, Msg: "TOML files cannot be read yet"}}
}
