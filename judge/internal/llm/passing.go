package llm

import "errors"

// Passing reports whether an error of [Model.Ask] might not come at another
// time: a timeout, or a provider that stayed busy or out of reach.
func Passing(err error) bool {
	f, failed := errors.AsType[*failure](err)
	return errors.Is(err, ErrTimeout) || failed && f.transient
}
