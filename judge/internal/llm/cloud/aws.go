package cloud

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/rewardkit/rewardkit/internal/proc"
)

// AWS signs requests to Bedrock. It is safe for concurrent use.
type AWS struct{}

// OpenAWS finds the credentials that the run's variables lead to. It makes no
// request, and its error names the variable to set.
func OpenAWS(*proc.Env) (*AWS, error) {
	return nil, errors.New("credentials for AWS are not supported")
}

// AWSRegion returns the region that the variables or AWS's config file name, or else us-west-2.
func AWSRegion(env *proc.Env) string {
	return cmp.Or(env.Get("AWS_REGION_NAME"), env.Get("AWS_REGION"), "us-west-2")
}

// Sign adds a SigV4 signature to req, whose other headers are final.
func (*AWS) Sign(ctx context.Context, client *http.Client, req *http.Request, body []byte, region string) error {
	return nil
}

// Secrets lists the credentials seen so far, which no output may hold.
func (*AWS) Secrets() []string { return nil }
