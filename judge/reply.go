package judge

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rewardkit/rewardkit/schema"
)

// readReply returns a verdict for each criterion, or says what is wrong with the reply.
//
// The reply may have prose and code fences around its answer, and other JSON
// too. But a second attempt at an answer, even a broken one, leaves open which
// is meant, and one of them may be quoted from the submission.
func readReply(text string, criteria []schema.Criterion) ([]Verdict, error) {
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("the reply is empty")
	}
	objects, prose := splitReply(text)
	answers := slices.DeleteFunc(objects, func(object string) bool { return !attempts(object, criteria) })
	switch {
	case mentionsKey(prose, "score", "explanation", "reasoning"):
		return nil, errors.New("the reply holds an answer that is not valid JSON")
	case len(answers) == 0 && mentionsKey(text, "score"):
		return nil, errors.New("the reply holds no JSON object that names the criteria")
	case len(answers) == 0:
		return nil, errors.New("the reply holds no JSON object with a score")
	case len(answers) > 1:
		return nil, fmt.Errorf("the reply holds %d answers", len(answers))
	}
	answer, err := readObject([]byte(answers[0]))
	if err != nil {
		return nil, fmt.Errorf("the reply %w", err)
	}

	verdicts := make([]Verdict, len(criteria))
	for i, c := range criteria {
		entry, err := entryFor(c.Name, answer, len(criteria) == 1)
		if err != nil {
			return nil, err
		}
		if verdicts[i], err = readEntry(entry, c); err != nil {
			return nil, err
		}
	}
	return verdicts, nil
}

// attempts reports whether an object could be meant as the answer. One to
// several criteria names them, which sets it apart from a score that is only quoted.
func attempts(object string, criteria []schema.Criterion) bool {
	named := func(c schema.Criterion) bool { return mentionsKey(object, c.Name) }
	return mentionsKey(object, "score") && (len(criteria) == 1 || slices.ContainsFunc(criteria, named))
}

// splitReply returns the outermost JSON objects in text, and all that is outside them.
func splitReply(text string) (objects []string, prose string) {
	// A false start can cost a pass over the rest, so their number is bounded.
	const maxFalseStarts = 200
	var outside strings.Builder
	for falseStarts := 0; falseStarts < maxFalseStarts; {
		start := strings.IndexByte(text, '{')
		if start < 0 {
			break
		}
		outside.WriteString(text[:start])
		text = text[start:]
		if strings.HasPrefix(strings.TrimSpace(text[1:]), `"`) {
			var object json.RawMessage
			if json.NewDecoder(strings.NewReader(text)).Decode(&object) == nil {
				objects, text = append(objects, string(object)), text[len(object):]
				continue
			}
			falseStarts++
		}
		text = text[1:]
	}
	return objects, outside.String() + text
}

// mentionsKey reports whether text has one of the keys, quoted and followed by a colon.
func mentionsKey(text string, keys ...string) bool {
	for _, key := range keys {
		for _, quoted := range []string{`"` + key + `"`, "'" + key + "'"} {
			for _, after := range strings.Split(text, quoted)[1:] {
				if strings.HasPrefix(strings.TrimSpace(after), ":") {
					return true
				}
			}
		}
	}
	return false
}

// An object holds the members of a JSON object as they are written.
type object map[string]json.RawMessage

// readObject refuses a repeated key, of which encoding/json would take the last.
func readObject(text []byte) (object, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	if opener, err := decoder.Token(); err != nil || opener != json.Delim('{') {
		return nil, errors.New("is not an object")
	}
	members := object{}
	for decoder.More() {
		token, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		key, _ := token.(string)
		if members[key] != nil {
			return nil, fmt.Errorf("has the key %q twice", key)
		}
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return nil, err
		}
		members[key] = value
	}
	return members, nil
}

// entryFor finds a criterion's part of an answer. That of a lone criterion is
// the whole answer, though it may stand under its name as in a batch.
func entryFor(name string, answer object, alone bool) (object, error) {
	named := bytes.HasPrefix(answer[name], []byte("{"))
	switch {
	case alone && !named:
		return answer, nil
	case alone && name != "score" && answer["score"] != nil:
		return nil, fmt.Errorf("the reply answers %s twice", name)
	case answer[name] == nil:
		return nil, fmt.Errorf("the reply does not answer %s", name)
	}
	entry, err := readObject(answer[name])
	if err != nil {
		return nil, fmt.Errorf("the answer to %s %w", name, err)
	}
	return entry, nil
}

func readEntry(entry object, c schema.Criterion) (Verdict, error) {
	given := entry["score"]
	if given == nil {
		return Verdict{}, fmt.Errorf("the answer to %s has no score", c.Name)
	}
	scale := scaleOf(c)
	score, raw, ok := scale.read(strings.TrimSpace(textOf(given)))
	if !ok {
		// A long value is not cut short, since half of a credential would escape redaction.
		shown := string(given)
		if len(shown) > 60 || strings.Contains(shown, "\n") {
			shown = "a long value"
		}
		return Verdict{}, fmt.Errorf("the score of %s is %s, want %s", c.Name, shown, scale.wanted())
	}
	if c.Negate {
		score = 1 - score
	}
	reasoning := textOf(entry["explanation"])
	if reasoning == "" {
		reasoning = textOf(entry["reasoning"])
	}
	return Verdict{Score: score, Raw: raw, Reasoning: reasoning}, nil
}

// textOf returns the content of a string, "" for null, and any other value as written.
func textOf(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}
