package syntax

// Walk calls visit for n and, if that returns true, walks each of n's children in source
// order, but for a call's Args, which come before its Keywords. A nil n is skipped.
//
// The names that a def, class, except, type or case binds, and those of a global or nonlocal
// statement, are not visited: every Name that visit sees is an expression or a target.
func Walk(n Node, visit func(Node) bool) {
	if n != nil && visit(n) {
		Children(n, func(child Node) { Walk(child, visit) })
	}
}

// Children calls f for each child of n that Walk visits.
func Children(n Node, f func(Node)) {
	switch n := n.(type) {
	case Stmt:
		stmtChildren(n, f)
	case Expr:
		exprChildren(n, f)
	case *File:
		each(f, n.Body)
	case *Clause:
		exprs(f, n.Target, n.Iter)
		each(f, n.Ifs)
	case *Keyword:
		f(n.Value)
	case *Param:
		exprs(f, n.Annotation, n.Default)
	case *TypeParam:
		exprs(f, n.Bound)
	case *WithItem:
		exprs(f, n.Context, n.Target)
	case *Handler:
		exprs(f, n.Type)
		each(f, n.Body)
	case *Case:
		f(n.Pattern)
		exprs(f, n.Guard)
		each(f, n.Body)
	case *Pattern:
		exprs(f, n.Value)
		for i, sub := range n.Subs {
			if n.Kind == MatchMapping {
				f(n.Keys[i])
			}
			f(sub)
		}
	}
}

func stmtChildren(n Stmt, f func(Node)) {
	switch n := n.(type) {
	case *FunctionDef:
		each(f, n.Decorators)
		each(f, n.TypeParams)
		each(f, n.Params)
		exprs(f, n.Returns)
		each(f, n.Body)
	case *ClassDef:
		each(f, n.Decorators)
		each(f, n.TypeParams)
		each(f, n.Bases)
		each(f, n.Keywords)
		each(f, n.Body)
	case *Return:
		exprs(f, n.Value)
	case *Delete:
		each(f, n.Targets)
	case *Assign:
		each(f, n.Targets)
		f(n.Value)
	case *AugAssign:
		exprs(f, n.Target, n.Value)
	case *AnnAssign:
		exprs(f, n.Target, n.Annotation, n.Value)
	case *TypeAlias:
		each(f, n.TypeParams)
		f(n.Value)
	case *For:
		exprs(f, n.Target, n.Iter)
		each(f, n.Body)
		each(f, n.Else)
	case *While:
		f(n.Cond)
		each(f, n.Body)
		each(f, n.Else)
	case *If:
		f(n.Cond)
		each(f, n.Body)
		each(f, n.Else)
	case *With:
		each(f, n.Items)
		each(f, n.Body)
	case *Match:
		f(n.Subject)
		each(f, n.Cases)
	case *Raise:
		exprs(f, n.Exc, n.Cause)
	case *Try:
		each(f, n.Body)
		each(f, n.Handlers)
		each(f, n.Else)
		each(f, n.Finally)
	case *Assert:
		exprs(f, n.Cond, n.Msg)
	case *Import:
		each(f, n.Names)
	case *ImportFrom:
		each(f, n.Names)
	case *ExprStmt:
		f(n.X)
	}
}

func exprChildren(n Expr, f func(Node)) {
	switch n := n.(type) {
	case *FString:
		each(f, n.Parts)
	case *Field:
		f(n.X)
		if n.Spec != nil {
			f(n.Spec)
		}
	case *BoolOp:
		each(f, n.Values)
	case *NamedExpr:
		exprs(f, n.Target, n.Value)
	case *BinOp:
		exprs(f, n.X, n.Y)
	case *UnaryOp:
		f(n.X)
	case *Compare:
		f(n.X)
		each(f, n.Rest)
	case *Lambda:
		each(f, n.Params)
		f(n.Body)
	case *IfExpr:
		exprs(f, n.Then, n.Cond, n.Else)
	case *Tuple:
		each(f, n.Elems)
	case *List:
		each(f, n.Elems)
	case *Set:
		each(f, n.Elems)
	case *Dict:
		for i, key := range n.Keys {
			exprs(f, key, n.Values[i])
		}
	case *Comp:
		exprs(f, n.Key, n.Elem)
		each(f, n.Clauses)
	case *Await:
		f(n.X)
	case *Yield:
		exprs(f, n.X)
	case *Call:
		f(n.Func)
		each(f, n.Args)
		each(f, n.Keywords)
	case *Attribute:
		f(n.X)
	case *Subscript:
		exprs(f, n.X, n.Index)
	case *Slice:
		exprs(f, n.Lo, n.Hi, n.Step)
	case *Starred:
		f(n.X)
	}
}

func each[N Node](f func(Node), nodes []N) {
	for _, n := range nodes {
		f(n)
	}
}

// exprs calls f for each of xs that is not nil.
func exprs(f func(Node), xs ...Expr) {
	for _, x := range xs {
		if x != nil {
			f(x)
		}
	}
}
