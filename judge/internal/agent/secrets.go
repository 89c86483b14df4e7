package agent

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/rewardkit/rewardkit/internal/proc"
)

// minSecret is the length below which a key is taken for a placeholder.
const minSecret = 6

// findSecrets returns the strings that no output may hold, the longest first.
// An agent can print its whole environment, so they are more than its own key.
func findSecrets(env *proc.Env, servers []server) []string {
	var found []string
	for _, entry := range env.List() {
		name, value, _ := strings.Cut(entry, "=")
		found = append(found, urlSecrets(value)...)
		if isSecretName(name) || name == codexAuthJSON {
			found = append(found, strings.TrimSpace(value))
			var document any
			if json.Unmarshal([]byte(value), &document) == nil {
				found = append(found, jsonSecrets("", document)...)
			}
		}
	}
	for _, s := range servers {
		for _, text := range append([]string{s.url}, s.args...) {
			found = append(found, urlSecrets(text)...)
		}
	}
	found = slices.DeleteFunc(found, func(secret string) bool { return len(secret) < minSecret })
	for _, secret := range found { // A log holds them as JSON spells them.
		quoted := toJSON(secret)
		found = append(found, string(quoted[1:len(quoted)-1]))
	}
	slices.Sort(found)
	slices.SortStableFunc(found, func(a, b string) int { return len(b) - len(a) })
	return slices.Compact(found)
}

func isSecretName(name string) bool {
	name = strings.ToUpper(name)
	return strings.Contains(name, "_TOKEN_") || slices.ContainsFunc(
		[]string{"KEY", "KEY_ID", "TOKEN", "SECRET", "PASSWORD", "CREDENTIALS", "HEADERS"},
		func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

func urlSecrets(text string) []string {
	address, err := url.Parse(text)
	if err != nil || address.Host == "" {
		return nil
	}
	password, _ := address.User.Password()
	found := []string{password}
	if password != "" {
		found = append(found, address.User.String())
	}
	for name, values := range address.Query() {
		if isSecretName(name) {
			found = append(found, values...)
		}
	}
	return found
}

func jsonSecrets(name string, value any) (found []string) {
	switch value := value.(type) {
	case string:
		if isSecretName(name) {
			return []string{value}
		}
	case map[string]any:
		for name, member := range value {
			found = append(found, jsonSecrets(name, member)...)
		}
	}
	return found
}

// Redact removes credentials from text. Only [Reply.Text] has not been through it.
func (a *Agent) Redact(text string) string {
	for _, secret := range a.secrets {
		text = strings.ReplaceAll(text, secret, "[redacted]")
	}
	return text
}

// firstSet returns the value of the first of the variables that is not blank.
func firstSet(env *proc.Env, names ...string) string {
	for _, name := range names {
		if value := strings.TrimSpace(env.Get(name)); value != "" {
			return value
		}
	}
	return ""
}

// useSubscription reports whether a subscription's credential is to be used:
// when there is no key, or when the user insists.
func useSubscription(env *proc.Env, key, subscription string) bool {
	return subscription != "" && (key == "" || firstSet(env, "REWARDKIT_FORCE_SUBSCRIPTION") == "1")
}
