package cloud

import (
	"cmp"
	"context"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"
)

// This file has the sources of AWS credentials that make requests: the token
// service (STS), a container's endpoint and an instance's metadata service.

func (a *AWS) fromWebIdentity() (awsSource, error) {
	file, arn := setting(a.env, "AWS_WEB_IDENTITY_TOKEN_FILE"), setting(a.env, "AWS_ROLE_ARN")
	switch {
	case file == "":
		return nil, nil
	case arn == "":
		return nil, errors.New("AWS_WEB_IDENTITY_TOKEN_FILE is set, but AWS_ROLE_ARN is not")
	}
	return a.webIdentity(file, arn, setting(a.env, "AWS_ROLE_SESSION_NAME")), nil
}

func (a *AWS) webIdentity(file, arn, session string) awsSource {
	return func(ctx context.Context, client *http.Client, region string) (awsKeys, error) {
		token, err := a.readToken(file)
		if err != nil {
			return awsKeys{}, err
		}
		form := roleForm("AssumeRoleWithWebIdentity", arn, session)
		form.Set("WebIdentityToken", token)
		return a.askSTS(ctx, client, region, form, nil)
	}
}

func (a *AWS) assumeRole(source awsSource, arn, session, externalID string) awsSource {
	return func(ctx context.Context, client *http.Client, region string) (awsKeys, error) {
		caller, err := source(ctx, client, region)
		if err != nil {
			return awsKeys{}, err
		}
		form := roleForm("AssumeRole", arn, session)
		if externalID != "" {
			form.Set("ExternalId", externalID)
		}
		return a.askSTS(ctx, client, region, form, &caller)
	}
}

func roleForm(action, arn, session string) url.Values {
	return url.Values{"Action": {action}, "Version": {"2011-06-15"}, "RoleArn": {arn}, "RoleSessionName": {cmp.Or(session, "rewardkit")}}
}

// askSTS signs its request as caller, unless that is nil.
func (a *AWS) askSTS(ctx context.Context, client *http.Client, region string, form url.Values, caller *awsKeys) (awsKeys, error) {
	address := "https://sts." + region + ".amazonaws.com"
	if strings.HasPrefix(region, "cn-") {
		address += ".cn"
	}
	req, err := newFormRequest(ctx, cmp.Or(setting(a.env, "AWS_STS_ENDPOINT", "AWS_ENDPOINT_URL_STS", "AWS_ENDPOINT_URL"), address), form)
	if err != nil {
		return awsKeys{}, err
	}
	if caller != nil {
		caller.sign(req, []byte(form.Encode()), "sts", region, time.Now())
	}
	body, err := a.vault.fetch(client, req)
	if err != nil {
		return awsKeys{}, fmt.Errorf("assuming the role %s: %w", form.Get("RoleArn"), err)
	}
	var answer struct {
		Role awsKeys `xml:"AssumeRoleResult>Credentials"`
		Web  awsKeys `xml:"AssumeRoleWithWebIdentityResult>Credentials"`
	}
	if xml.Unmarshal(body, &answer) != nil {
		return awsKeys{}, fmt.Errorf("the answer of %s is not credentials in XML", req.URL.Host)
	}
	return a.accept(req.URL.Host, cmp.Or(answer.Role, answer.Web))
}

// readToken is called for each request, since the platform replaces the file as the token expires.
func (a *AWS) readToken(file string) (string, error) {
	content, err := os.ReadFile(locate(a.env, file))
	token := strings.TrimSpace(string(content))
	a.vault.keep(token)
	return token, err
}

func (a *AWS) fromContainer() (awsSource, error) {
	address := setting(a.env, "AWS_CONTAINER_CREDENTIALS_FULL_URI")
	if path := setting(a.env, "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI"); path != "" {
		address = "http://169.254.170.2" + path
	}
	if address == "" {
		return nil, nil
	}
	target, err := url.Parse(address)
	if err != nil || target.Scheme != "https" && (target.Scheme != "http" || !isContainerHost(target.Hostname())) {
		return nil, errors.New("AWS_CONTAINER_CREDENTIALS_FULL_URI must use https, or name a loopback, ECS or EKS address")
	}
	return func(ctx context.Context, client *http.Client, _ string) (awsKeys, error) {
		body, err := a.askContainer(ctx, client, target)
		return a.decodeKeys("the container's credentials endpoint", body, err)
	}, nil
}

func isContainerHost(host string) bool {
	ip, err := netip.ParseAddr(host)
	return err == nil && ip.IsLoopback() || slices.Contains([]string{"localhost", "169.254.170.2", "169.254.170.23", "fd00:ec2::23"}, host)
}

func (a *AWS) askContainer(ctx context.Context, client *http.Client, target *url.URL) (body []byte, err error) {
	token := setting(a.env, "AWS_CONTAINER_AUTHORIZATION_TOKEN")
	a.vault.keep(token)
	if file := setting(a.env, "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE"); file != "" {
		if token, err = a.readToken(file); err != nil {
			return nil, err
		}
	}
	if target.Scheme == "http" {
		return a.vault.fetchLocal(ctx, http.MethodGet, target.String(), "Authorization", token)
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return nil, err
	}
	if token != "" {
		req.Header.Set("Authorization", token)
	}
	return a.vault.fetch(client, req)
}

func (a *AWS) fromInstance() (awsSource, error) {
	if strings.EqualFold(setting(a.env, "AWS_EC2_METADATA_DISABLED"), "true") {
		return nil, nil
	}
	base := strings.TrimSuffix(setting(a.env, "AWS_EC2_METADATA_SERVICE_ENDPOINT"), "/")
	switch {
	case base != "":
	case !firmwareNames("amazon"):
		return nil, nil
	case strings.EqualFold(setting(a.env, "AWS_EC2_METADATA_SERVICE_ENDPOINT_MODE"), "IPv6"):
		base = "http://[fd00:ec2::254]"
	default:
		base = "http://169.254.169.254"
	}
	return func(ctx context.Context, _ *http.Client, _ string) (awsKeys, error) {
		body, err := a.askInstance(ctx, base)
		return a.decodeKeys("the instance metadata service (IMDSv2)", body, err)
	}, nil
}

func (a *AWS) askInstance(ctx context.Context, base string) ([]byte, error) {
	const tokenHeader, roles = "X-Aws-Ec2-Metadata-Token", "/latest/meta-data/iam/security-credentials/"
	token, err := a.vault.fetchLocal(ctx, http.MethodPut, base+"/latest/api/token", tokenHeader+"-Ttl-Seconds", "60")
	if err != nil {
		return nil, err
	}
	a.vault.keep(string(token))
	names, err := a.vault.fetchLocal(ctx, http.MethodGet, base+roles, tokenHeader, string(token))
	if err != nil {
		return nil, err
	}
	role, _, _ := strings.Cut(strings.TrimSpace(string(names)), "\n")
	return a.vault.fetchLocal(ctx, http.MethodGet, base+roles+role, tokenHeader, string(token))
}

// decodeKeys reads the outcome of asking origin for credentials in JSON.
func (a *AWS) decodeKeys(origin string, body []byte, err error) (awsKeys, error) {
	if err != nil {
		return awsKeys{}, fmt.Errorf("asking %s: %w", origin, err)
	}
	var keys awsKeys
	if json.Unmarshal(body, &keys) != nil {
		return awsKeys{}, fmt.Errorf("the answer of %s is not credentials in JSON", origin)
	}
	return a.accept(origin, keys)
}
