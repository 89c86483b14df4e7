package runtime

// WithValues returns a copy of d that has other values, one for each key in
// order. It hashes nothing, which suits many rows with the same keys.
func (d *Dict) WithValues(values []Value) *Dict {
	out := d.Copy()
	for i := range out.entries {
		if e := &out.entries[i]; e.key != nil {
			e.value, values = values[0], values[1:]
		}
	}
	return out
}
