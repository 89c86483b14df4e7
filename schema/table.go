package schema

import (
	"slices"

	"github.com/rewardkit/rewardkit/internal/diag"
)

// A Table ties a decoded struct to its text. The zero value, as in a struct
// made by hand, has no keys and no position.
type Table struct {
	at      *place
	written map[string]any // the keys that are present, as parsed
	faulty  []string       // those of them whose value was refused, in whole or in part
}

// Pos returns where the table starts or, given a path of keys (strings) and
// list indices (ints), where that part of it is written:
//
//	reward.Pos("weights", "checks")
//	reward.Pos("gates", 0)
//
// For a part that is not written it returns the closest enclosing one.
func (t Table) Pos(path ...any) diag.Pos {
	if t.at == nil {
		return diag.Pos{}
	}
	at := t.at
	for _, step := range path {
		at = at.find(step)
	}
	return at.pos
}

// Has reports whether key is written in the table, validly or not.
func (t Table) Has(key string) bool {
	_, ok := t.written[key]
	return ok
}

// Spelling returns the string under key as it is written, such as "All_Pass"
// for an aggregation, or "" when there is none.
func (t Table) Spelling(key string) string {
	text, _ := t.written[key].(string)
	return text
}

// sound reports whether none of the keys has been refused. Rules that relate
// keys ask first, so that one mistake gets one message.
func (t Table) sound(keys ...string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return slices.Contains(t.faulty, key) })
}

// A place is where a value is written, with the places of its parts.
type place struct {
	pos   diag.Pos
	keys  map[string]*place
	items []*place
}

// find returns the place of a key or an index. For one that is not written it
// returns a place without parts, at p's position.
func (p *place) find(step any) *place {
	switch step := step.(type) {
	case string:
		if child := p.keys[step]; child != nil {
			return child
		}
	case int:
		if 0 <= step && step < len(p.items) {
			return p.items[step]
		}
	}
	return &place{pos: p.pos}
}
