// Package syntax reads Python 3.12 source, and Python 3.14's "except A, B:", into a tree.
//
// The first call is Parse(path, bytes), which returns a *File or the first mistake as a
// diag.Diagnostic. The tree is close to that of Python's ast module, and Walk visits it.
// The whole language is read, whether or not the embedded interpreter runs it, so that a
// file that is not Python can be told from one that needs CPython.
//
// Parse rejects what CPython's compiler rejects: bad tokens and grammar, invalid targets,
// statements out of place, and misused global and nonlocal declarations. It also bounds
// the size of a file and the depth of its tree, so later passes may recurse freely.
package syntax
