// Package cloud finds the credentials of Google Cloud and AWS, for the routes
// that take more than a key.
package cloud

import "errors"

// ErrTransient is wrapped by a failure to fetch credentials that waiting may clear.
var ErrTransient = errors.New("temporary failure")
