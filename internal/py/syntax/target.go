package syntax

// What a statement does with its target, in the words of error messages.
const (
	assignTo   = "assign to"
	deleteFrom = "delete"
)

// checkTarget fails unless x can be assigned to, or deleted.
func checkTarget(x Expr, action string) {
	var elems []Expr
	switch x := x.(type) {
	case *Name, *Attribute, *Subscript:
	case *Tuple:
		elems = x.Elems
	case *List:
		elems = x.Elems
	default:
		if _, starred := x.(*Starred); starred && action == assignTo {
			fail(x.Start(), "starred assignment target must be in a list or tuple")
		}
		fail(x.Start(), "cannot %s %s", action, describe(x))
	}
	seenStar := false
	for _, elem := range elems {
		if star, ok := elem.(*Starred); ok && action == assignTo {
			if seenStar {
				fail(x.Start(), "multiple starred expressions in assignment")
			}
			seenStar, elem = true, star.X
		}
		checkTarget(elem, action)
	}
}

// checkSingleTarget fails unless x is a name, an attribute or a subscript.
func checkSingleTarget(x Expr, statement string) {
	switch x.(type) {
	case *Name, *Attribute, *Subscript:
	default:
		fail(x.Start(), "%s is an illegal target for %s", describe(x), statement)
	}
}

// describe names the form of an expression for an error message.
func describe(x Expr) string {
	switch x.(type) {
	case *NoneLit, *BoolLit, *EllipsisLit, *IntLit, *FloatLit, *ImagLit, *StrLit, *BytesLit, *FString, *Dict, *Set:
		return "literal"
	case *Attribute:
		return "attribute"
	case *Call:
		return "function call"
	case *Comp:
		return "comprehension"
	case *Compare:
		return "comparison"
	case *List:
		return "list"
	case *Starred:
		return "starred expression"
	case *Subscript:
		return "subscript"
	case *Tuple:
		return "tuple"
	}
	return "expression"
}
