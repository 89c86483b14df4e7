package cloud

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// signer returns the key ID that signed req.
func signer(req *http.Request) string {
	_, rest, _ := strings.Cut(req.Header.Get("Authorization"), "Credential=")
	id, _, _ := strings.Cut(rest, "/")
	return id
}

func signWith(t *testing.T, a *AWS) (*http.Request, error) {
	req := httptest.NewRequest(http.MethodPost, "https://bedrock.invalid/model/m/converse", nil)
	return req, a.Sign(t.Context(), http.DefaultClient, req, nil, "eu-west-1")
}

// fakeAWS is STS, a container's endpoint and a metadata service. The ID of its keys tells how they were got.
func fakeAWS(w http.ResponseWriter, r *http.Request) {
	const keys = `{"AccessKeyId": %q, "SecretAccessKey": "secret-key", "Token": "session-token", "Expiration": "2999-01-01T00:00:00Z"}`
	const roles = "/latest/meta-data/iam/security-credentials/"
	switch action := r.FormValue("Action"); {
	case action != "":
		id := r.FormValue("RoleArn") + "-by-" + cmp.Or(r.FormValue("WebIdentityToken"), signer(r)) + r.FormValue("ExternalId")
		_, _ = fmt.Fprintf(w, `<%[1]sResponse><%[1]sResult><Credentials><AccessKeyId>%s</AccessKeyId><SecretAccessKey>secret-key</SecretAccessKey>
			<SessionToken>session-token</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></%[1]sResult></%[1]sResponse>`, action, id)
	case r.URL.Path == "/container":
		_, _ = fmt.Fprintf(w, keys, "container-by-"+r.Header.Get("Authorization"))
	case r.Method == http.MethodPut && r.URL.Path == "/latest/api/token" && r.Header.Get("X-aws-ec2-metadata-token-ttl-seconds") != "":
		_, _ = fmt.Fprint(w, "pass")
	case r.Header.Get("X-aws-ec2-metadata-token") != "pass":
		w.WriteHeader(http.StatusUnauthorized)
	case r.URL.Path == roles:
		_, _ = fmt.Fprint(w, "worker\n")
	case r.URL.Path == roles+"worker":
		_, _ = fmt.Fprintf(w, keys, "instance")
	}
}

var awsFiles = map[string]string{
	"token": "jwt\n",
	".aws/credentials": `
[default]
aws_access_key_id = home ; a comment
aws_secret_access_key = secret-key
[work]
aws_access_key_id=work
aws_secret_access_key=secret-key
`,
	".aws/config": `
[default]
region = eu-north-1
s3 =
  region = nested
[profile work]
region = ap-south-1 # a comment
aws_access_key_id = overridden
[profile role]
role_arn = admin
source_profile = work
external_id = -x
[profile web]
role_arn = admin
web_identity_token_file = ~/token
[profile loop]
role_arn = admin
source_profile = loop
[profile sso]
sso_session = office
[profile tool]
credential_process = tool
[sso-session office]
region = other
`,
}

func TestAWSChain(t *testing.T) {
	address := serve(t, fakeAWS)
	const keys = "AWS_ACCESS_KEY_ID=variables AWS_SECRET_ACCESS_KEY=secret-key "
	container := "HOME= AWS_CONTAINER_CREDENTIALS_FULL_URI=" + address + "/container "
	instance := "HOME= AWS_EC2_METADATA_SERVICE_ENDPOINT=" + address + "/ "
	for _, c := range []struct{ env, id, err string }{
		{env: keys + "AWS_PROFILE=work", id: "variables"},
		{env: keys + "AWS_PROFILE_NAME=work", id: "work"},
		{env: keys + "AWS_ROLE_NAME=admin", id: "admin-by-variables"},
		{env: "", id: "home"},
		{env: "AWS_PROFILE=role", id: "admin-by-work-x"},
		{env: "AWS_PROFILE=web", id: "admin-by-jwt"},
		{env: "AWS_WEB_IDENTITY_TOKEN_FILE=token AWS_ROLE_ARN=pod", id: "pod-by-jwt"},
		{env: container + "AWS_CONTAINER_AUTHORIZATION_TOKEN=word", id: "container-by-word"},
		{env: container + "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE=token", id: "container-by-jwt"},
		{env: instance + "AWS_EC2_METADATA_DISABLED=false", id: "instance"},
		{env: instance, err: "there are no credentials for AWS"},
		{env: "AWS_ACCESS_KEY_ID=half", err: "must give both"},
		{env: "AWS_WEB_IDENTITY_TOKEN_FILE=token", err: "AWS_ROLE_ARN is not"},
		{env: "AWS_PROFILE=absent", err: `"absent" is in neither`},
		{env: "AWS_PROFILE=loop", err: "leads back to it"},
		{env: "AWS_PROFILE=sso", err: "SSO, which is not supported"},
		{env: "AWS_PROFILE=tool", err: "credential_process, which is not supported"},
		{env: "HOME= AWS_CONTAINER_CREDENTIALS_FULL_URI=http://far.invalid", err: "must use https"},
	} {
		a, err := OpenAWS(newEnv(t, awsFiles, append(strings.Fields(c.env), "AWS_ENDPOINT_URL_STS="+address)...))
		if err != nil || c.err != "" {
			if c.err == "" || !strings.Contains(fmt.Sprint(err), c.err) {
				t.Errorf("%s: got error %v, want %q", c.env, err, c.err)
			}
			continue
		}
		req, err := signWith(t, a)
		if err != nil || signer(req) != c.id || !slices.Contains(a.Secrets(), "secret-key") {
			t.Errorf("%s: signed by %q, want %q; error %v, secrets %q", c.env, signer(req), c.id, err, a.Secrets())
		}
		if temporary := strings.Contains(c.id, "-by-") || c.id == "instance"; temporary != (req.Header.Get("X-Amz-Security-Token") == "session-token") {
			t.Errorf("%s: got headers %v", c.env, req.Header)
		}
	}
}

func TestAWSKeysAreKeptUntilAboutToExpire(t *testing.T) {
	for life, want := range map[time.Duration]string{time.Hour: "key-1", time.Minute: "key-2"} {
		var requests atomic.Int32
		address := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			_, _ = fmt.Fprintf(w, `{"AccessKeyId": "key-%d", "SecretAccessKey": "s", "Expiration": %q}`, requests.Add(1), time.Now().Add(life).Format(time.RFC3339))
		})
		a := must(OpenAWS(newEnv(t, nil, "AWS_CONTAINER_CREDENTIALS_FULL_URI="+address)))
		must(signWith(t, a))
		if got := signer(must(signWith(t, a))); got != want {
			t.Errorf("keys of %v: got %s, want %s", life, got, want)
		}
	}
}

func TestAWSRegion(t *testing.T) {
	for env, want := range map[string]string{
		"AWS_REGION_NAME=a AWS_REGION=b":    "a",
		"AWS_REGION=b AWS_DEFAULT_REGION=c": "b",
		"AWS_DEFAULT_REGION=c":              "c",
		"":                                  "eu-north-1",
		"AWS_PROFILE=work":                  "ap-south-1",
		"AWS_PROFILE=tool":                  "us-west-2",
	} {
		if got := AWSRegion(newEnv(t, awsFiles, strings.Fields(env)...)); got != want {
			t.Errorf("%s: got %s, want %s", env, got, want)
		}
	}
}
