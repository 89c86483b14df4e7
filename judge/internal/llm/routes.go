package llm

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/rewardkit/rewardkit/internal/proc"
)

// A route is a provider, as the first segment of a model string names it.
type route struct {
	name     string
	bare     []string // starts of the model ids that need no route in front
	wire     wire
	base     string       // the default base URL
	baseVars []string     // by priority
	keys     []credential // by priority
	headers  []headerVar
}

// A credential is a variable that holds a key, and how the key is sent.
type credential struct {
	variable string
	header   string // empty for Authorization: Bearer
	forcedBy string // a variable that, set to 1, puts this credential first
}

// A headerVar is a header that is sent when its variable is set.
type headerVar struct {
	header, variable string
}

var routes = []route{{
	name:     "anthropic",
	bare:     []string{"claude-"},
	wire:     messagesWire{},
	base:     "https://api.anthropic.com",
	baseVars: []string{"ANTHROPIC_API_BASE", "ANTHROPIC_BASE_URL"},
	keys: []credential{
		{variable: "ANTHROPIC_API_KEY", header: "x-api-key"},
		{variable: "CLAUDE_CODE_OAUTH_TOKEN", forcedBy: "REWARDKIT_FORCE_SUBSCRIPTION"},
		{variable: "ANTHROPIC_AUTH_TOKEN"},
	},
}, {
	name:     "openai",
	bare:     []string{"gpt-", "chatgpt-", "o1", "o3", "o4"},
	wire:     chatWire{},
	base:     "https://api.openai.com/v1",
	baseVars: []string{"OPENAI_BASE_URL", "OPENAI_API_BASE"},
	keys:     []credential{{variable: "OPENAI_API_KEY"}},
	headers:  []headerVar{{"OpenAI-Organization", "OPENAI_ORGANIZATION"}},
}}

// A wire is a protocol: the form of a request and of its reply.
type wire interface {
	// prepare completes the model's URL, which starts as the base, and its headers.
	prepare(m *Model, env *proc.Env)

	// traits tells what a model takes over this protocol.
	traits(id string) traits

	// encode returns the request's body, to be marshalled. The effort is one
	// that the model takes, or empty.
	encode(m *Model, req Request) any

	// decode reads the body of a successful response.
	decode(body []byte) (Reply, error)
}

// Routes lists the names of the providers.
func Routes() []string {
	names := make([]string, len(routes))
	for i, r := range routes {
		names[i] = r.name
	}
	return names
}

// Split returns the route that a model string names or implies, which need not
// be one of [Routes], and the provider's id for the model. The route is empty
// for a bare id that belongs to none.
func Split(model string) (routeName, id string) {
	if routeName, id, found := strings.Cut(model, "/"); found {
		return routeName, id
	}
	for _, r := range routes {
		if hasAnyPrefix(model, r.bare...) {
			return r.name, model
		}
	}
	return "", model
}

// A Model is a model at a provider, with the credentials to call it. It is safe for concurrent use.
type Model struct {
	id      string
	traits  traits
	wire    wire
	url     *url.URL
	header  http.Header
	secrets secrets
}

// Open resolves a model string against the run's variables. It makes no request.
func Open(model string, env *proc.Env) (*Model, error) {
	routeName, id := Split(model)
	index := slices.IndexFunc(routes, func(r route) bool { return r.name == routeName })
	if index < 0 {
		return nil, fmt.Errorf("unknown judge %q; want provider/model, with one of the providers %s", model, strings.Join(Routes(), ", "))
	}
	if id == "" {
		return nil, fmt.Errorf("the judge %q names no model", model)
	}
	r := routes[index]
	m := &Model{id: id, traits: r.wire.traits(id), wire: r.wire, header: http.Header{}}
	m.header.Set("Content-Type", "application/json")
	m.header.Set("User-Agent", "rewardkit")

	baseVar, err := m.locate(r, env)
	if err != nil {
		return nil, err
	}
	authorized, err := m.authorize(r, env)
	if err != nil {
		return nil, err
	}
	// A server of the user's own may need no key.
	if !authorized && baseVar == "" {
		return nil, fmt.Errorf("the judge %q needs a key: set %s", model, r.keys[0].variable)
	}
	for _, h := range r.headers {
		if value := lookup(env, h.variable); value != "" {
			m.header.Set(h.header, value)
		}
	}
	m.secrets = findSecrets(env, m.url)
	r.wire.prepare(m, env)
	return m, nil
}

// locate sets the base URL, and returns the variable that gave it, if any.
func (m *Model) locate(r route, env *proc.Env) (variable string, err error) {
	base := r.base
	if i := slices.IndexFunc(r.baseVars, func(name string) bool { return lookup(env, name) != "" }); i >= 0 {
		variable = r.baseVars[i]
		base = lookup(env, variable)
	}
	m.url, err = url.Parse(base)
	if err != nil || m.url.Host == "" || m.url.Scheme != "http" && m.url.Scheme != "https" {
		// Neither the value nor the parser's error is shown: a URL may hold a password.
		return "", fmt.Errorf("%s is not an http:// or https:// URL", variable)
	}
	m.url.Path = strings.TrimRight(m.url.Path, "/")
	return variable, nil
}

// authorize adds the route's foremost key, and reports whether there is one.
func (m *Model) authorize(r route, env *proc.Env) (bool, error) {
	isSet := func(c credential) bool { return lookup(env, c.variable) != "" }
	i := slices.IndexFunc(r.keys, func(c credential) bool { return isSet(c) && lookup(env, c.forcedBy) == "1" })
	if i < 0 {
		i = slices.IndexFunc(r.keys, isSet)
	}
	if i < 0 {
		return false, nil
	}
	c := r.keys[i]
	switch key := lookup(env, c.variable); {
	case strings.ContainsFunc(key, unicode.IsControl):
		return false, fmt.Errorf("%s holds a line break or another control character", c.variable)
	case c.header == "":
		m.header.Set("Authorization", "Bearer "+key)
	default:
		m.header.Set(c.header, key)
	}
	return true, nil
}

// lookup drops the white space that a variable read from a file often ends in.
func lookup(env *proc.Env, variable string) string {
	return strings.TrimSpace(env.Get(variable))
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
