package etree

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

const toStringSig = "element, encoding=None, method=None, *, xml_declaration=None, default_namespace=!, short_empty_elements=True"

func toString(th *thread, _ value, args []value) (value, error) {
	root, ok := args[0].(*element)
	if !ok {
		return nil, runtime.Unsupported("tostring() of a %s", runtime.TypeName(args[0]))
	}
	encoding := "us-ascii"
	if runtime.Truth(args[1]) {
		name, ok := args[1].(runtime.Str)
		if !ok {
			return nil, runtime.Unsupported("an encoding that is not a str")
		}
		encoding = string(name)
	}
	folded := strings.ToLower(encoding)
	s := serializer{prefixes: map[string]string{}, short: runtime.Truth(args[5])}
	var err error
	switch method := args[2]; {
	case method == value(runtime.Str("text")):
		err = s.plainText(th, root)
	case runtime.Truth(method) && method != value(runtime.Str("xml")):
		err = runtime.Unsupported("a method of tostring() other than xml and text")
	default:
		declared := encoding
		if folded == "unicode" {
			declared = "utf-8"
		}
		if runtime.Truth(args[3]) || runtime.IsNone(args[3]) && folded != "unicode" && folded != "utf-8" && folded != "us-ascii" {
			s.out.WriteString("<?xml version='1.0' encoding='" + declared + "'?>\n")
		}
		err = s.document(th, root)
	}
	if err != nil || folded == "unicode" {
		return runtime.Str(s.out.String()), err
	}
	return runtime.CallMethod(th, runtime.Str(s.out.String()), "encode", []value{runtime.Str(encoding), runtime.Str("xmlcharrefreplace")}, nil)
}

type serializer struct {
	out      strings.Builder
	prefixes map[string]string // the namespace of each
	short    bool              // whether an empty element is one tag
}

func (s *serializer) plainText(th *thread, root *element) error {
	for next := root.texts(); ; {
		piece, err := next(th)
		if piece == nil || err != nil {
			s.out.WriteString(textOf(root.tail))
			return err
		}
		s.out.WriteString(textOf(piece))
	}
}

func textOf(v value) string {
	s, _ := v.(runtime.Str)
	return string(s)
}

// document writes root and its tail. The root declares every namespace, so its name is written last.
func (s *serializer) document(th *thread, root *element) error {
	inText := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	inQuotes := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "\r", "&#13;", "\n", "&#10;", "\t", "&#09;")
	var body strings.Builder
	for c := (cursor{root: root, at: root}); c.at != nil; c.advance() {
		e := c.at
		tag, err := s.qualify(e.tag)
		if err == nil {
			err = th.Tick()
		}
		if err != nil {
			return err
		}
		oneTag := s.short && len(e.children) == 0 && textOf(e.text) == ""
		if c.atEnd {
			if !oneTag {
				body.WriteString("</" + tag + ">")
			}
			body.WriteString(inText.Replace(textOf(e.tail)))
			continue
		}
		if e == root {
			s.out.WriteString("<" + tag)
		} else {
			body.WriteString("<" + tag)
		}
		if err := s.attributes(&body, e, inQuotes); err != nil {
			return err
		}
		if oneTag {
			body.WriteString(" /")
		}
		body.WriteString(">" + inText.Replace(textOf(e.text)))
	}
	for _, prefix := range slices.Sorted(maps.Keys(s.prefixes)) {
		s.out.WriteString(" xmlns:" + prefix + `="` + inQuotes.Replace(s.prefixes[prefix]) + `"`)
	}
	s.out.WriteString(body.String())
	return nil
}

func (s *serializer) attributes(out *strings.Builder, e *element, escaper *strings.Replacer) error {
	for key, v := range e.attributes().All() {
		if _, isStr := v.(runtime.Str); !isStr || textOf(key) == "" {
			return runtime.Unsupported("writing an attribute that is not a str")
		}
		name, err := s.qualify(textOf(key))
		if err != nil {
			return err
		}
		out.WriteString(" " + name + `="` + escaper.Replace(textOf(v)) + `"`)
	}
	return nil
}

// qualify turns "{namespace}name" into "prefix:name".
func (s *serializer) qualify(name string) (string, error) {
	if name[0] != '{' {
		return name, nil
	}
	end := strings.LastIndexByte(name, '}')
	if end < 0 {
		return "", runtime.Unsupported("writing the name %s", name)
	}
	namespace, local := name[1:end], name[end+1:]
	for prefix, known := range s.prefixes {
		if known == namespace {
			return prefix + ":" + local, nil
		}
	}
	prefix := usualPrefix(namespace)
	if prefix == "" {
		prefix = fmt.Sprintf("ns%d", len(s.prefixes))
	}
	if prefix != "xml" {
		s.prefixes[prefix] = namespace
	}
	return prefix + ":" + local, nil
}

func usualPrefix(namespace string) string {
	switch namespace {
	case "http://www.w3.org/XML/1998/namespace":
		return "xml"
	case "http://www.w3.org/1999/xhtml":
		return "html"
	case "http://www.w3.org/1999/02/22-rdf-syntax-ns#":
		return "rdf"
	case "http://schemas.xmlsoap.org/wsdl/":
		return "wsdl"
	case "http://www.w3.org/2001/XMLSchema":
		return "xs"
	case "http://www.w3.org/2001/XMLSchema-instance":
		return "xsi"
	case "http://purl.org/dc/elements/1.1/":
		return "dc"
	}
	return ""
}
