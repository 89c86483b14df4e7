package runtime

// BytesType is bytes.
var BytesType = &Type{Name: "bytes"}
