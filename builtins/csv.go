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
	index, _ := col.(int)
	header := csvRecord{name: name, named: -1}
	if _, err := file.scan(ctx, 0, &header); err != nil {
		return malformed(path, err)
	}
	hint := file.layoutHint(header.start)
	if named {
		if index = header.named; index < 0 {
			if hint == "" {
				hint = file.headerHint(header.start, name)
			}
			return missf("%s has no column %s%s", path, show(name), because(hint))
		}
	}
	record, rows, err := file.find(ctx, row, index)
	if err != nil {
		return malformed(path, err)
	}
	if record == nil {
		counted := count(rows, "row")
		if named {
			counted += " after the header"
		}
		return missf("%s has no row %d: it has %s, counted from 0%s", path, row, counted, because(hint))
	}
	place := fmt.Sprintf("row %d, column %s of %s", row, show(c.arg("col").written), path)
	cell, ok := record.cell, record.hasCell
	switch {
	case ok && cell == want, !ok && named && want == nil: // csv.DictReader fills a short row with None.
		return nil
	case !ok:
		return missf("%s is missing, want %s: the row has %s%s", place, show(want), count(record.width, "field"), because(hint))
	}
	if _, isText := want.(string); !isText && hint == "" {
		hint = "a CSV cell is always a string"
	}
	return missf("%v%s", compare(place, cell, want), because(hint))
}

// A csvRecord is what a check needs of a record, which may be too wide to hold.
type csvRecord struct {
	column int    // the index of the cell to keep
	name   string // the text to look for

	width   int
	start   []string // the first fields, for hints
	cell    string
	hasCell bool
	named   int // the last field that equals name, which is the one csv.DictReader takes
}

func (r *csvRecord) add(field string) {
	if r.width < maxOffered {
		r.start = append(r.start, field)
	}
	if r.width == r.column {
		r.cell, r.hasCell = field, true
	}
	if field == r.name {
		r.named = r.width
	}
	r.width++
}

// find returns a row with one of its cells; either index may count from the
// end. When there is no such row, it returns nil and how many the file has.
func (f csvFile) find(ctx context.Context, row, column int) (_ *csvRecord, rows int, err error) {
	headers := 0
	if f.named {
		headers = 1
	}
	if row < 0 {
		records, err := f.scan(ctx, -1, nil)
		if rows = records - headers; err != nil || row+rows < 0 {
			return nil, rows, err
		}
		row += rows
	}
	record := &csvRecord{column: column}
	records, err := f.scan(ctx, row+headers, record)
	if rows = records - headers; err != nil || rows <= row {
		return nil, rows, err
	}
	if column < 0 && column+record.width >= 0 {
		return f.find(ctx, row, column+record.width)
	}
	return record, rows, nil
}

// scan reads up to and including the record at an index, whose fields it adds
// to into. It returns how many records it has read.
func (f csvFile) scan(ctx context.Context, index int, into *csvRecord) (records int, err error) {
	dialect := data.Excel()
	dialect.Delimiter = f.delimiter
	reader := data.NewCSVReader(dialect, data.Lines(f.text))
	var blank bool
	reader.OnField = func(field string) {
		if blank = false; records == index {
			into.add(field)
		}
	}
	for (index < 0 || records <= index) && ctx.Err() == nil {
		blank = true
		if _, err := reader.Read(); err == io.EOF {
			break
		} else if err != nil {
			return 0, fmt.Errorf("not valid CSV at line %d: %w", reader.LineNum, err)
		}
		if !blank || !f.named || records == 0 {
			records++
		}
	}
	return records, ctx.Err()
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
	f.text = head(f.text, 1<<20)
	for row := range searched {
		if record, _, _ := f.find(context.Background(), row, 0); record != nil && slices.Contains(record.start, name) {
			return "a later line has it, so a title seems to stand above the header"
		}
	}
	return offer(name, header)
}
