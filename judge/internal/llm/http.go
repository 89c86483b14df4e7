package llm

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"

	"github.com/rewardkit/rewardkit/internal/proc"
)

// maxResponse is far more than any model writes.
const maxResponse = 16 << 20

// NewHTTPClient returns a client for [Model.Ask] that takes its proxy from the run's variables.
func NewHTTPClient(env *proc.Env) *http.Client {
	proxy := func(req *http.Request) (*url.URL, error) {
		either := func(name string) string { return cmp.Or(env.Get(name), env.Get(strings.ToLower(name))) }
		config := httpproxy.Config{HTTPProxy: either("HTTP_PROXY"), HTTPSProxy: either("HTTPS_PROXY"), NoProxy: either("NO_PROXY")}
		return config.ProxyFunc()(req.URL)
	}
	return &http.Client{
		Transport: &http.Transport{
			Proxy:               proxy,
			DialContext:         (&net.Dialer{Timeout: 30 * time.Second}).DialContext,
			TLSHandshakeTimeout: 30 * time.Second,
			ForceAttemptHTTP2:   true,
			MaxIdleConnsPerHost: 64,
			IdleConnTimeout:     90 * time.Second,
		},
		// A redirect would carry x-api-key to whichever host it names.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// A failure is an attempt that brought no reply.
type failure struct {
	status     int    // 0 when there was no response
	message    string // free of credentials
	transient  bool
	retryAfter *time.Duration
}

func (f *failure) Error() string { return f.message }

// post makes one attempt.
func (m *Model) post(ctx context.Context, client *http.Client, req Request) (Reply, *failure) {
	payload, err := json.Marshal(m.wire.encode(m, req))
	if err != nil {
		return Reply{}, &failure{message: "cannot encode the request: " + err.Error()}
	}
	httpReq, err := http.NewRequestWithContext(ctx, http.MethodPost, m.url.String(), bytes.NewReader(payload))
	if err != nil {
		return Reply{}, m.broken(err)
	}
	httpReq.Header = m.header.Clone()
	resp, err := client.Do(httpReq)
	if err != nil {
		return Reply{}, m.broken(err)
	}
	defer func() { _ = resp.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxResponse))
	if err != nil {
		return Reply{}, m.broken(err)
	}

	complaint := readComplaint(body)
	status := resp.StatusCode
	if status == http.StatusOK && complaint.status >= 400 {
		status = complaint.status // Gateways report a failure during generation this way.
	}
	if status != http.StatusOK {
		return Reply{}, m.refused(status, resp.Header, complaint, body)
	}
	reply, err := m.wire.decode(body)
	if err != nil || complaint.message != "" {
		reply.Unfinished = "the response is not a model's reply: " + m.excerpt(cmp.Or(complaint.message, string(body)))
	}
	return reply, nil
}

// broken describes an attempt that got no whole response.
func (m *Model) broken(err error) *failure {
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		err = urlErr.Err // The URL may hold a key.
	}
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	dnsErr, isDNS := errors.AsType[*net.DNSError](err)
	lasting := badCertificate || isDNS && dnsErr.IsNotFound || errors.Is(err, http.ErrSchemeMismatch)
	return &failure{message: m.Redact(fmt.Sprintf("the connection to %s failed: %v", m.url.Host, err)), transient: !lasting}
}

// refused describes a response that is an error.
func (m *Model) refused(status int, header http.Header, c complaint, body []byte) *failure {
	f := &failure{
		status:     status,
		message:    fmt.Sprintf("%s answered %d: %s", m.url.Host, status, m.excerpt(cmp.Or(c.message, string(body), http.StatusText(status)))),
		retryAfter: retryAfter(header),
	}
	switch advice := header.Get("x-should-retry"); {
	case advice == "true" || advice == "false":
		f.transient = advice == "true"
	case c.code == "insufficient_quota": // a 429 that waiting does not clear
	default:
		f.transient = status >= 500 || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status == http.StatusConflict
	}
	return f
}

// excerpt makes a provider's text fit for a message. Credentials go first, so that the cut cannot leave half of one.
func (m *Model) excerpt(text string) string {
	return fmt.Sprintf("%.1000s", strings.Join(strings.Fields(m.Redact(text)), " "))
}

// A complaint is the error in a response's body, as far as it has one.
type complaint struct {
	message, code string
	status        int
}

func readComplaint(body []byte) complaint {
	var envelope struct {
		Error struct {
			Message string
			Code    any
		}
	}
	if json.Unmarshal(body, &envelope) != nil {
		return complaint{}
	}
	c := complaint{message: envelope.Error.Message, code: fmt.Sprint(envelope.Error.Code)}
	c.status, _ = strconv.Atoi(c.code) // A code that is a word is no status.
	return c
}

// retryAfter returns the wait that a response asks for, or nil.
func retryAfter(header http.Header) *time.Duration {
	for _, h := range []struct {
		name string
		unit time.Duration
	}{{"Retry-After-Ms", time.Millisecond}, {"Retry-After", time.Second}} {
		if n, err := strconv.ParseFloat(header.Get(h.name), 64); err == nil && n >= 0 {
			const forever = float64(1 << 62)
			return new(time.Duration(min(n*float64(h.unit), forever)))
		}
	}
	if when, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return new(time.Until(when))
	}
	return nil
}
