package files

// DropReadAhead forgets what the file has taken from its device and not yet given out.
func (f *File) DropReadAhead() {
	f.ahead = ""
	if f.text != nil {
		f.text.restart(true)
	}
}

// ReadRest is f.read() for a caller that has drained the device itself. If rest
// was cut short, a last character that is incomplete is left out.
func (f *File) ReadRest(rest string, cut bool) (string, error) {
	if err := f.accept(rest, !cut); err != nil {
		return "", err
	}
	return f.take(len(f.ahead)), nil
}
