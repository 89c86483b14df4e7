// Package sdktest holds no code. Its tests check what judges send and read
// against the vendors' own SDKs, which are the closest thing to a specification
// of their APIs that can be run.
//
// A request passes if it is unchanged by a trip through the SDK's types, which
// drop any field that they do not know. Replies are built from the SDK's types.
//
// It is a module of its own to keep the SDKs out of rewardkit's dependencies.
// After changing those, run `go mod tidy` here too.
package sdktest
