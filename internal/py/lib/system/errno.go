package system

import (
	"golang.org/x/sys/unix"

	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

// Errno is errno.
var Errno = &runtime.ModuleDef{
	Name: "errno",
	Attrs: []runtime.Attr{
		{Name: "E2BIG", Get: func(*thread, value) (value, error) { return integer(int(unix.E2BIG)) }},
		{Name: "EACCES", Get: func(*thread, value) (value, error) { return integer(int(unix.EACCES)) }},
		{Name: "EADDRINUSE", Get: func(*thread, value) (value, error) { return integer(int(unix.EADDRINUSE)) }},
		{Name: "EAGAIN", Get: func(*thread, value) (value, error) { return integer(int(unix.EAGAIN)) }},
		{Name: "EBADF", Get: func(*thread, value) (value, error) { return integer(int(unix.EBADF)) }},
		{Name: "EBUSY", Get: func(*thread, value) (value, error) { return integer(int(unix.EBUSY)) }},
		{Name: "ECHILD", Get: func(*thread, value) (value, error) { return integer(int(unix.ECHILD)) }},
		{Name: "ECONNABORTED", Get: func(*thread, value) (value, error) { return integer(int(unix.ECONNABORTED)) }},
		{Name: "ECONNREFUSED", Get: func(*thread, value) (value, error) { return integer(int(unix.ECONNREFUSED)) }},
		{Name: "ECONNRESET", Get: func(*thread, value) (value, error) { return integer(int(unix.ECONNRESET)) }},
		{Name: "EEXIST", Get: func(*thread, value) (value, error) { return integer(int(unix.EEXIST)) }},
		{Name: "EFBIG", Get: func(*thread, value) (value, error) { return integer(int(unix.EFBIG)) }},
		{Name: "EHOSTUNREACH", Get: func(*thread, value) (value, error) { return integer(int(unix.EHOSTUNREACH)) }},
		{Name: "EINTR", Get: func(*thread, value) (value, error) { return integer(int(unix.EINTR)) }},
		{Name: "EINVAL", Get: func(*thread, value) (value, error) { return integer(int(unix.EINVAL)) }},
		{Name: "EIO", Get: func(*thread, value) (value, error) { return integer(int(unix.EIO)) }},
		{Name: "EISDIR", Get: func(*thread, value) (value, error) { return integer(int(unix.EISDIR)) }},
		{Name: "ELOOP", Get: func(*thread, value) (value, error) { return integer(int(unix.ELOOP)) }},
		{Name: "EMFILE", Get: func(*thread, value) (value, error) { return integer(int(unix.EMFILE)) }},
		{Name: "EMLINK", Get: func(*thread, value) (value, error) { return integer(int(unix.EMLINK)) }},
		{Name: "ENAMETOOLONG", Get: func(*thread, value) (value, error) { return integer(int(unix.ENAMETOOLONG)) }},
		{Name: "ENETUNREACH", Get: func(*thread, value) (value, error) { return integer(int(unix.ENETUNREACH)) }},
		{Name: "ENFILE", Get: func(*thread, value) (value, error) { return integer(int(unix.ENFILE)) }},
		{Name: "ENODEV", Get: func(*thread, value) (value, error) { return integer(int(unix.ENODEV)) }},
		{Name: "ENOENT", Get: func(*thread, value) (value, error) { return integer(int(unix.ENOENT)) }},
		{Name: "ENOEXEC", Get: func(*thread, value) (value, error) { return integer(int(unix.ENOEXEC)) }},
		{Name: "ENOMEM", Get: func(*thread, value) (value, error) { return integer(int(unix.ENOMEM)) }},
		{Name: "ENOSPC", Get: func(*thread, value) (value, error) { return integer(int(unix.ENOSPC)) }},
		{Name: "ENOSYS", Get: func(*thread, value) (value, error) { return integer(int(unix.ENOSYS)) }},
		{Name: "ENOTDIR", Get: func(*thread, value) (value, error) { return integer(int(unix.ENOTDIR)) }},
		{Name: "ENOTEMPTY", Get: func(*thread, value) (value, error) { return integer(int(unix.ENOTEMPTY)) }},
		{Name: "ENOTSUP", Get: func(*thread, value) (value, error) { return integer(int(unix.ENOTSUP)) }},
		{Name: "ENOTTY", Get: func(*thread, value) (value, error) { return integer(int(unix.ENOTTY)) }},
		{Name: "ENXIO", Get: func(*thread, value) (value, error) { return integer(int(unix.ENXIO)) }},
		{Name: "EOPNOTSUPP", Get: func(*thread, value) (value, error) { return integer(int(unix.EOPNOTSUPP)) }},
		{Name: "EPERM", Get: func(*thread, value) (value, error) { return integer(int(unix.EPERM)) }},
		{Name: "EPIPE", Get: func(*thread, value) (value, error) { return integer(int(unix.EPIPE)) }},
		{Name: "ERANGE", Get: func(*thread, value) (value, error) { return integer(int(unix.ERANGE)) }},
		{Name: "EROFS", Get: func(*thread, value) (value, error) { return integer(int(unix.EROFS)) }},
		{Name: "ESPIPE", Get: func(*thread, value) (value, error) { return integer(int(unix.ESPIPE)) }},
		{Name: "ESRCH", Get: func(*thread, value) (value, error) { return integer(int(unix.ESRCH)) }},
		{Name: "ETIMEDOUT", Get: func(*thread, value) (value, error) { return integer(int(unix.ETIMEDOUT)) }},
		{Name: "ETXTBSY", Get: func(*thread, value) (value, error) { return integer(int(unix.ETXTBSY)) }},
		{Name: "EWOULDBLOCK", Get: func(*thread, value) (value, error) { return integer(int(unix.EWOULDBLOCK)) }},
		{Name: "EXDEV", Get: func(*thread, value) (value, error) { return integer(int(unix.EXDEV)) }},
	},
	Missing: errnoMissing,
}
