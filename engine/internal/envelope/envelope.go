// Package envelope is the file in which a split run travels: a format number,
// a checksum and the suites, within a limit on its size. The sum shows damage,
// not forgery: whoever can change the suites can change the sum.
package envelope

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
)

const (
	format  = 1
	maxSize = 1 << 30
)

type envelope struct {
	Format int             `json:"format"`
	SHA256 string          `json:"sha256"`
	Suites json.RawMessage `json:"suites"`
}

func checksum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// Wrap returns the file that holds suites, which must marshal as JSON.
func Wrap(suites any) ([]byte, error) {
	body, err := json.Marshal(suites)
	if err != nil {
		return nil, fmt.Errorf("cannot export the outcomes: %w", err)
	}
	content := fmt.Appendf(nil, "{\"format\":%d,\"sha256\":%q,\"suites\":%s}\n", format, checksum(body), body)
	if len(content) > maxSize {
		return nil, fmt.Errorf("the judges' evidence makes the export larger than the limit of %d MiB", maxSize>>20)
	}
	return content, nil
}

// Read stores what [Wrap] was given in suites, as json.Unmarshal does. Its error speaks of the file as "it".
func Read(r io.Reader, suites any) error {
	tooLarge := fmt.Errorf("it is larger than the limit of %d MiB", maxSize>>20)
	if file, ok := r.(fs.File); ok { // Then it need not be read to tell.
		if info, err := file.Stat(); err == nil && info.Size() > maxSize {
			return tooLarge
		}
	}
	content, err := io.ReadAll(io.LimitReader(r, maxSize+1))
	if err != nil {
		return err
	}
	if len(content) > maxSize {
		return tooLarge
	}
	var file envelope
	err = json.Unmarshal(content, &file)
	switch {
	case file.Format != 0 && file.Format != format:
		return fmt.Errorf("it has format %d, and this rewardkit reads format %d; use one version on both machines", file.Format, format)
	case err != nil:
		return fmt.Errorf("it is truncated or damaged: %w", err)
	case file.Format == 0:
		return errors.New(`it was not written by "rewardkit run --export"`)
	case file.SHA256 != checksum(file.Suites):
		return errors.New("it is damaged: its checksum is wrong")
	}
	if err := json.Unmarshal(file.Suites, suites); err != nil {
		return fmt.Errorf("it is damaged: %w", err)
	}
	return nil
}
