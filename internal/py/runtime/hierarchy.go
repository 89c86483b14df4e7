package runtime

// The built-in exceptions. ExceptionType is Python's Exception.
var (
	ArithmeticError           = &Type{Name: "ArithmeticError", Bases: []*Type{ExceptionType}}
	AssertionError            = &Type{Name: "AssertionError", Bases: []*Type{ExceptionType}}
	AttributeError            = &Type{Name: "AttributeError", Bases: []*Type{ExceptionType}, Missing: "name obj"}
	BaseException             = &Type{Name: "BaseException"}
	BlockingIOError           = &Type{Name: "BlockingIOError", Bases: []*Type{OSError}, Missing: "characters_written"}
	BrokenPipeError           = &Type{Name: "BrokenPipeError", Bases: []*Type{ConnectionError}}
	BufferError               = &Type{Name: "BufferError", Bases: []*Type{ExceptionType}}
	BytesWarning              = &Type{Name: "BytesWarning", Bases: []*Type{Warning}}
	ChildProcessError         = &Type{Name: "ChildProcessError", Bases: []*Type{OSError}}
	ConnectionAbortedError    = &Type{Name: "ConnectionAbortedError", Bases: []*Type{ConnectionError}}
	ConnectionError           = &Type{Name: "ConnectionError", Bases: []*Type{OSError}}
	ConnectionRefusedError    = &Type{Name: "ConnectionRefusedError", Bases: []*Type{ConnectionError}}
	ConnectionResetError      = &Type{Name: "ConnectionResetError", Bases: []*Type{ConnectionError}}
	DeprecationWarning        = &Type{Name: "DeprecationWarning", Bases: []*Type{Warning}}
	EOFError                  = &Type{Name: "EOFError", Bases: []*Type{ExceptionType}}
	EncodingWarning           = &Type{Name: "EncodingWarning", Bases: []*Type{Warning}}
	ExceptionType             = &Type{Name: "Exception", Bases: []*Type{BaseException}}
	FileExistsError           = &Type{Name: "FileExistsError", Bases: []*Type{OSError}}
	FileNotFoundError         = &Type{Name: "FileNotFoundError", Bases: []*Type{OSError}}
	FloatingPointError        = &Type{Name: "FloatingPointError", Bases: []*Type{ArithmeticError}}
	FutureWarning             = &Type{Name: "FutureWarning", Bases: []*Type{Warning}}
	GeneratorExit             = &Type{Name: "GeneratorExit", Bases: []*Type{BaseException}}
	ImportError               = &Type{Name: "ImportError", Bases: []*Type{ExceptionType}, Missing: "msg name name_from path"}
	ImportWarning             = &Type{Name: "ImportWarning", Bases: []*Type{Warning}}
	IndentationError          = &Type{Name: "IndentationError", Bases: []*Type{SyntaxError}}
	IndexError                = &Type{Name: "IndexError", Bases: []*Type{LookupError}}
	InterruptedError          = &Type{Name: "InterruptedError", Bases: []*Type{OSError}}
	IsADirectoryError         = &Type{Name: "IsADirectoryError", Bases: []*Type{OSError}}
	KeyError                  = &Type{Name: "KeyError", Bases: []*Type{LookupError}}
	KeyboardInterrupt         = &Type{Name: "KeyboardInterrupt", Bases: []*Type{BaseException}}
	LookupError               = &Type{Name: "LookupError", Bases: []*Type{ExceptionType}}
	MemoryError               = &Type{Name: "MemoryError", Bases: []*Type{ExceptionType}}
	ModuleNotFoundError       = &Type{Name: "ModuleNotFoundError", Bases: []*Type{ImportError}}
	NameError                 = &Type{Name: "NameError", Bases: []*Type{ExceptionType}, Missing: "name"}
	NotADirectoryError        = &Type{Name: "NotADirectoryError", Bases: []*Type{OSError}}
	NotImplementedError       = &Type{Name: "NotImplementedError", Bases: []*Type{RuntimeError}}
	OSError                   = &Type{Name: "OSError", Bases: []*Type{ExceptionType}}
	OverflowError             = &Type{Name: "OverflowError", Bases: []*Type{ArithmeticError}}
	PendingDeprecationWarning = &Type{Name: "PendingDeprecationWarning", Bases: []*Type{Warning}}
	PermissionError           = &Type{Name: "PermissionError", Bases: []*Type{OSError}}
	ProcessLookupError        = &Type{Name: "ProcessLookupError", Bases: []*Type{OSError}}
	RecursionError            = &Type{Name: "RecursionError", Bases: []*Type{RuntimeError}}
	ReferenceError            = &Type{Name: "ReferenceError", Bases: []*Type{ExceptionType}}
	ResourceWarning           = &Type{Name: "ResourceWarning", Bases: []*Type{Warning}}
	RuntimeError              = &Type{Name: "RuntimeError", Bases: []*Type{ExceptionType}}
	RuntimeWarning            = &Type{Name: "RuntimeWarning", Bases: []*Type{Warning}}
	StopAsyncIteration        = &Type{Name: "StopAsyncIteration", Bases: []*Type{ExceptionType}}
	StopIteration             = &Type{Name: "StopIteration", Bases: []*Type{ExceptionType}}
	SyntaxError               = &Type{Name: "SyntaxError", Bases: []*Type{ExceptionType}, Missing: "end_lineno end_offset filename lineno msg offset print_file_and_line text"}
	SyntaxWarning             = &Type{Name: "SyntaxWarning", Bases: []*Type{Warning}}
	SystemError               = &Type{Name: "SystemError", Bases: []*Type{ExceptionType}}
	SystemExit                = &Type{Name: "SystemExit", Bases: []*Type{BaseException}}
	TabError                  = &Type{Name: "TabError", Bases: []*Type{IndentationError}}
	TimeoutError              = &Type{Name: "TimeoutError", Bases: []*Type{OSError}}
	TypeError                 = &Type{Name: "TypeError", Bases: []*Type{ExceptionType}}
	UnboundLocalError         = &Type{Name: "UnboundLocalError", Bases: []*Type{NameError}}
	UnicodeDecodeError        = &Type{Name: "UnicodeDecodeError", Bases: []*Type{UnicodeError}}
	UnicodeEncodeError        = &Type{Name: "UnicodeEncodeError", Bases: []*Type{UnicodeError}}
	UnicodeError              = &Type{Name: "UnicodeError", Bases: []*Type{ValueError}}
	UnicodeTranslateError     = &Type{Name: "UnicodeTranslateError", Bases: []*Type{UnicodeError}}
	UnicodeWarning            = &Type{Name: "UnicodeWarning", Bases: []*Type{Warning}}
	UserWarning               = &Type{Name: "UserWarning", Bases: []*Type{Warning}}
	ValueError                = &Type{Name: "ValueError", Bases: []*Type{ExceptionType}}
	Warning                   = &Type{Name: "Warning", Bases: []*Type{ExceptionType}}
	ZeroDivisionError         = &Type{Name: "ZeroDivisionError", Bases: []*Type{ArithmeticError}}
)

// ExceptionTypes lists the built-in exceptions. Python also knows OSError as
// IOError and EnvironmentError.
var ExceptionTypes = []*Type{
	ArithmeticError, AssertionError, AttributeError, BaseException, BlockingIOError, BrokenPipeError,
	BufferError, BytesWarning, ChildProcessError, ConnectionAbortedError, ConnectionError,
	ConnectionRefusedError, ConnectionResetError, DeprecationWarning, EOFError, EncodingWarning,
	ExceptionType, FileExistsError, FileNotFoundError, FloatingPointError, FutureWarning, GeneratorExit,
	ImportError, ImportWarning, IndentationError, IndexError, InterruptedError, IsADirectoryError,
	KeyError, KeyboardInterrupt, LookupError, MemoryError, ModuleNotFoundError, NameError,
	NotADirectoryError, NotImplementedError, OSError, OverflowError, PendingDeprecationWarning,
	PermissionError, ProcessLookupError, RecursionError, ReferenceError, ResourceWarning, RuntimeError,
	RuntimeWarning, StopAsyncIteration, StopIteration, SyntaxError, SyntaxWarning, SystemError,
	SystemExit, TabError, TimeoutError, TypeError, UnboundLocalError, UnicodeDecodeError,
	UnicodeEncodeError, UnicodeError, UnicodeTranslateError, UnicodeWarning, UserWarning, ValueError,
	Warning, ZeroDivisionError,
}
