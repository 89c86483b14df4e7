package cloud

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

// sign adds AWS's Signature Version 4 to req. It covers the host, the content
// type and AWS's own headers, and leaves out those that a proxy may rewrite.
func (k awsKeys) sign(req *http.Request, body []byte, service, region string, now time.Time) {
	stamp := now.UTC().Format("20060102T150405Z")
	req.Header.Set("X-Amz-Date", stamp)
	if k.Token != "" {
		req.Header.Set("X-Amz-Security-Token", k.Token)
	}

	headers := map[string]string{"host": cmp.Or(req.Host, req.URL.Host)}
	for name, values := range req.Header {
		if name = strings.ToLower(name); name == "content-type" || strings.HasPrefix(name, "x-amz") {
			headers[name] = strings.Join(strings.Fields(strings.Join(values, ",")), " ")
		}
	}
	names := slices.Sorted(maps.Keys(headers))
	signedNames := strings.Join(names, ";")

	// The path is escaped a second time, as every service but S3 wants.
	path := strings.ReplaceAll(awsEscape(cmp.Or(req.URL.EscapedPath(), "/")), "%2F", "/")
	query := req.URL.Query()
	for _, values := range query {
		slices.Sort(values)
	}
	canonical := []string{req.Method, path, strings.ReplaceAll(query.Encode(), "+", "%20")}
	for _, name := range names {
		canonical = append(canonical, name+":"+headers[name])
	}
	canonical = append(canonical, "", signedNames, hexDigest(body))

	const algorithm = "AWS4-HMAC-SHA256"
	steps := []string{stamp[:8], region, service, "aws4_request"}
	scope := strings.Join(steps, "/")
	toSign := strings.Join([]string{algorithm, stamp, scope, hexDigest([]byte(strings.Join(canonical, "\n")))}, "\n")
	signature := []byte("AWS4" + k.Secret)
	for _, step := range append(steps, toSign) {
		mac := hmac.New(sha256.New, signature)
		mac.Write([]byte(step))
		signature = mac.Sum(nil)
	}
	req.Header.Set("Authorization", algorithm+" Credential="+k.ID+"/"+scope+", SignedHeaders="+signedNames+", Signature="+hex.EncodeToString(signature))
}

func awsEscape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

func hexDigest(data []byte) string {
	digest := sha256.Sum256(data)
	return hex.EncodeToString(digest[:])
}
