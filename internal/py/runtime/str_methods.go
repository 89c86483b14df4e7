package runtime

// StrType is str.
var StrType = &Type{Name: "str"}
