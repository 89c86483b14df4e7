package engine

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/rewardkit/rewardkit/engine/internal/suite"
	"github.com/rewardkit/rewardkit/internal/diag"
)

const (
	exportFormat  = 1
	maxExportSize = 1 << 30
)

// An envelope is the file that [Export] makes. Its sum shows damage, not
// forgery: whoever can change the suites can change the sum.
type envelope struct {
	Format int             `json:"format"`
	SHA256 string          `json:"sha256"`
	Suites json.RawMessage `json:"suites"` // a list of exportedSuite
}

func checksum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

type exportedSuite struct {
	Name     string    `json:"name"`
	Warnings diag.List `json:"warnings,omitempty"`
	suite.Export
}

func encodeExport(exported []exportedSuite) ([]byte, error) {
	body, err := json.Marshal(exported)
	if err != nil {
		return nil, fmt.Errorf("cannot export the outcomes: %w", err)
	}
	content := fmt.Appendf(nil, "{\"format\":%d,\"sha256\":%q,\"suites\":%s}\n", exportFormat, checksum(body), body)
	if len(content) > maxExportSize {
		return nil, fmt.Errorf("the judges' evidence makes the export larger than the limit of %d MiB", maxExportSize>>20)
	}
	return content, nil
}

func readExport(r io.Reader) ([]exportedSuite, error) {
	tooLarge := fmt.Errorf("it is larger than the limit of %d MiB", maxExportSize>>20)
	if file, ok := r.(fs.File); ok { // Then it need not be read to tell.
		if info, err := file.Stat(); err == nil && info.Size() > maxExportSize {
			return nil, tooLarge
		}
	}
	content, err := io.ReadAll(io.LimitReader(r, maxExportSize+1))
	if err != nil {
		return nil, err
	}
	if len(content) > maxExportSize {
		return nil, tooLarge
	}
	var file envelope
	err = json.Unmarshal(content, &file)
	switch {
	case file.Format != 0 && file.Format != exportFormat:
		return nil, fmt.Errorf("it has format %d, and this rewardkit reads format %d; use one version on both machines", file.Format, exportFormat)
	case err != nil:
		return nil, fmt.Errorf("it is truncated or damaged: %w", err)
	case file.Format == 0:
		return nil, errors.New(`it was not written by "rewardkit run --export"`)
	case file.SHA256 != checksum(file.Suites):
		return nil, errors.New("it is damaged: its checksum is wrong")
	}
	var suites []exportedSuite
	if err := json.Unmarshal(file.Suites, &suites); err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	if len(suites) == 0 {
		return nil, errors.New("it is damaged: it holds no suite")
	}
	names := map[string]bool{}
	for _, s := range suites {
		if names[s.Name] {
			return nil, fmt.Errorf("two of its suites are named %q", s.Name)
		}
		names[s.Name] = true
	}
	return suites, nil
}
