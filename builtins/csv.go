package builtins

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rewardkit/rewardkit/internal/py/data"
)

// A csvFile is a file's text, and the way that a check counts its rows.
type csvFile struct {
	text      string
	delimiter rune
	named     bool // the first row is a header, and blank lines are skipped
}

func csvCellEquals(ctx context.Context, c *call) error {
	path, row, col, want := c.text("path"), c.int("row"), c.value("col"), c.value("expected")
	text, err := c.ws.ReadVerbatim(path)
	if err != nil {
		return err
	}
	name, named := col.(string)
	file := csvFile{text: text, delimiter: c.value("delimiter").(rune), named: named}
	header, fields, rows, err := file.find(ctx, row)
	if err == nil && row < 0 && rows+row >= 0 {
		header, fields, rows, err = file.find(ctx, rows+row)
	}
	if err != nil {
		return malformed(path, err)
	}

	hint := file.layoutHint(header)
	index, _ := col.(int)
	if named {
		if index = lastIndex(header, name); index < 0 {
			if hint == "" {
				hint = file.headerHint(header, name)
			}
			return missf("%s has no column %s%s", path, show(name), because(hint))
		}
	}
	if fields == nil {
		counted := count(rows, "row")
		if named {
			counted += " after the header"
		}
		return missf("%s has no row %d: it has %s, counted from 0%s", path, row, counted, because(hint))
	}
	place := fmt.Sprintf("row %d, column %s of %s", row, show(c.arg("col").written), path)
	cell, ok := item(fields, index)
	switch {
	case ok && cell == want, !ok && named && want == nil: // csv.DictReader fills a short row with None.
		return nil
	case !ok:
		return missf("%s is missing, want %s: the row has %s%s", place, show(want), count(len(fields), "field"), because(hint))
	}
	if _, isText := want.(string); !isText && hint == "" {
		hint = "a CSV cell is always a string"
	}
	return missf("%v%s", compare(place, cell, want), because(hint))
}

// find returns the first record and the one at an index. When there is none at
// that index, fields is nil and rows is how many the file has.
func (f csvFile) find(ctx context.Context, index int) (first, fields []string, rows int, err error) {
	dialect := data.Excel()
	dialect.Delimiter = f.delimiter
	reader := data.NewCSVReader(dialect, data.Lines(f.text))
	for isFirst := true; ctx.Err() == nil; isFirst = false {
		record, err := reader.Read()
		if err == io.EOF {
			return first, nil, rows, nil
		}
		if err != nil {
			return nil, nil, 0, fmt.Errorf("not valid CSV at line %d: %w", reader.LineNum, err)
		}
		if isFirst {
			first = slices.Clone(record)
		}
		if f.named && (isFirst || len(record) == 0) {
			continue
		}
		if rows == index {
			return first, append([]string{}, record...), rows, nil
		}
		rows++
	}
	return nil, nil, 0, ctx.Err()
}

// lastIndex finds a column as csv.DictReader does: of equal names, the last.
func lastIndex(header []string, name string) int {
	for i, field := range slices.Backward(header) {
		if field == name {
			return i
		}
	}
	return -1
}

// layoutHint tells when the first record shows that this is not the expected kind of file.
func (f csvFile) layoutHint(first []string) string {
	switch {
	case f.text == "":
		return "the file is empty"
	case len(first) == 0:
		return "its first line is blank"
	case encodingHint(f.text, "") != "":
		return encodingHint(f.text, "")
	}
	line, _, _ := strings.Cut(head(f.text, 64<<10), "\n")
	best, name := f.delimiter, ""
	for _, other := range []struct {
		delimiter rune
		name      string
	}{{';', "semicolons"}, {'\t', "tabs"}, {',', "commas"}, {'|', "bars"}} {
		if strings.Count(line, string(other.delimiter)) > strings.Count(line, string(best)) {
			best, name = other.delimiter, other.name
		}
	}
	if name == "" {
		return ""
	}
	return fmt.Sprintf("it seems to be separated by %s, which delimiter=%s reads", name, show(string(best)))
}

// headerHint tells where a column that the header lacks might be.
func (f csvFile) headerHint(header []string, name string) string {
	const searched = 5
	for row := range searched {
		if _, fields, _, _ := f.find(context.Background(), row); slices.Contains(fields, name) {
			return "a later line has it, so a title seems to stand above the header"
		}
	}
	return offer(name, header)
}
