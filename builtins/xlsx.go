package builtins

import (
	"context"
	"fmt"
	"slices"

	"github.com/rewardkit/rewardkit/internal/xlsx"
)

func xlsxCellEquals(ctx context.Context, c *call) error {
	path, ref := c.text("path"), c.value("cell").(xlsx.Ref)
	file, err := c.ws.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if err := c.willHold(ctx, xlsx.UnpackedSize(file, info.Size())); err != nil {
		return err
	}
	book, err := xlsx.Open(ctx, file, info.Size())
	if err != nil {
		return malformed(path, err)
	}
	sheet := book.Active
	if name := c.text("sheet"); name != "" {
		if sheet = slices.Index(book.Sheets, name); sheet < 0 {
			return missf("%s has no sheet %s%s", path, show(name), because(offer(name, book.Sheets)))
		}
	}
	cell, err := book.Cell(ctx, sheet, ref)
	if err != nil {
		return malformed(path, err)
	}
	place := fmt.Sprintf("cell %v of sheet %s in %s", ref, show(book.Sheets[sheet]), path)
	err = compare(place, cell.Value, c.value("expected"))
	if err != nil && cell.Formula && cell.Value == nil {
		return missf("%v; it is a formula with no cached value, which no spreadsheet program has calculated", err)
	}
	return err
}
