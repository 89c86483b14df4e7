package diag

import (
	"fmt"
	"slices"
	"strings"
)

// A Frame is one call in a traceback.
type Frame struct {
	Pos      Pos
	Function string
	Source   string // the line at Pos, or empty
}

const (
	maxRepeats = 3  // of one frame in a row
	maxFrames  = 40 // in a traceback; the middle of a longer one is left out
)

// Traceback lists calls, outermost first, much as CPython does. It is empty if there are none.
func Traceback(frames []Frame) string {
	if len(frames) == 0 {
		return ""
	}
	var entries []string
	for len(frames) > 0 {
		frame, run := frames[0], 1
		for run < len(frames) && frames[run] == frame {
			run++
		}
		entry := fmt.Sprintf("  %s:%d in %s\n", frame.Pos.File, frame.Pos.Line, frame.Function)
		if line := strings.TrimSpace(frame.Source); line != "" {
			entry += "    " + line + "\n"
		}
		entry = strings.Repeat(entry, min(run, maxRepeats))
		if run > maxRepeats {
			entry += fmt.Sprintf("  [Previous line repeated %d more times]\n", run-maxRepeats)
		}
		entries, frames = append(entries, entry), frames[run:]
	}
	if extra := len(entries) - maxFrames; extra > 0 {
		entries = slices.Replace(entries, maxFrames/2, maxFrames/2+extra, fmt.Sprintf("  [%d more calls]\n", extra))
	}
	return "Traceback (most recent call last):\n" + strings.Join(entries, "")
}

// LeadsTo is the text between the tracebacks of an exception and of the one
// that it led to. An explicit cause is one that follows "from" in a raise.
func LeadsTo(explicit bool) string {
	if explicit {
		return "\n\nThe above exception was the direct cause of the following exception:\n\n"
	}
	return "\n\nDuring handling of the above exception, another exception occurred:\n\n"
}
