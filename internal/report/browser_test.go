package report

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// TestPageInChromium loads the page as it is, and again without its policy, so that escaping is tested alone.
func TestPageInChromium(t *testing.T) {
	browser := os.Getenv("REWARDKIT_TEST_CHROMIUM")
	if browser == "" {
		t.Skip("set REWARDKIT_TEST_CHROMIUM to the browser's command")
	}
	const hostile = `"'></p></title></style><img src=/img><script>fetch('/script')</script><style>@import '/css';</style>`
	page := must(htmlReport(sampleRecord(t, hostile)))
	for name, page := range map[string][]byte{
		"whole":     page,
		"no policy": bytes.Replace(page, []byte("Content-Security-Policy"), []byte("none"), 1),
	} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path == "/" {
					_, _ = w.Write(page)
				} else if name == "whole" || r.URL.Path != "/favicon.ico" { // The browser's own idea.
					t.Errorf("the page requested %s", r.URL)
				}
			}))
			defer server.Close()
			dom := loadInBrowser(t, browser, server.URL)
			if strings.Contains(dom, "<img") || strings.Contains(dom, "<script") || strings.Count(dom, "<style") != 1 {
				t.Errorf("text became markup:\n%s", dom)
			}
			const asText = "&lt;img src=/img&gt;"
			if got, want := strings.Count(dom, asText), bytes.Count(page, []byte(asText)); got != want || got == 0 {
				t.Errorf("the text is shown %d times, want %d", got, want)
			}
		})
	}
}

func loadInBrowser(t *testing.T, browser, url string) string {
	args := strings.Fields(`--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
		--disable-component-update --disable-sync --virtual-time-budget=2000 --dump-dom`)
	args = append(args, fmt.Sprint("--user-data-dir=", t.TempDir()), "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root without it.
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, browser, append(args, url)...)
	command.Stderr = &stderr
	dom, err := command.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	return string(dom)
}
