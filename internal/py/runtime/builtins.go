package runtime

// Builtins is the module of the names that need no import.
var Builtins = &ModuleDef{Name: "builtins"}
