package cloud

import (
	"context"
	"errors"
	"net/http"

	"github.com/rewardkit/rewardkit/internal/proc"
)

// Google is a source of OAuth tokens. It is safe for concurrent use.
type Google struct{}

// OpenGoogle finds the credentials that the run's variables lead to. It makes
// no request, and its error names the variable to set.
func OpenGoogle(*proc.Env) (*Google, error) {
	return nil, errors.New("credentials for Google Cloud are not supported")
}

// Project returns VERTEXAI_PROJECT, or else the project of the credentials.
func (*Google) Project(context.Context, *http.Client) (string, error) { return "", nil }

// Token returns an access token, which it keeps until it is about to expire.
func (*Google) Token(context.Context, *http.Client) (string, error) { return "", nil }

// Secrets lists the credentials seen so far, which no output may hold.
func (*Google) Secrets() []string { return nil }
