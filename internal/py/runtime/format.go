package runtime

// Format returns format(v, spec).
func Format(th *Thread, v Value, spec string) (string, error) {
	return "", Unsupported("format()")
}

// percentFormat returns format % args, where format is a Str or a Bytes.
func percentFormat(th *Thread, format, args Value) (Value, error) {
	return nil, Unsupported("formatting with %%")
}
