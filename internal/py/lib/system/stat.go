package system

import (
	"golang.org/x/sys/unix"

	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

// Stat is stat.
var Stat = &runtime.ModuleDef{
	Name: "stat",
	Funcs: []runtime.Builtin{
		{Name: "S_IFMT", Sig: "mode, /", Fn: func(_ *thread, _ value, args []value) (value, error) {
			return modeBits(args[0], unix.S_IFMT)
		}},
		{Name: "S_IMODE", Sig: "mode, /", Fn: func(_ *thread, _ value, args []value) (value, error) {
			return modeBits(args[0], 0o7777)
		}},
		{Name: "S_ISBLK", Sig: "mode, /", Fn: func(_ *thread, _ value, args []value) (value, error) {
			return modeIs(args[0], unix.S_IFBLK)
		}},
		{Name: "S_ISCHR", Sig: "mode, /", Fn: func(_ *thread, _ value, args []value) (value, error) {
			return modeIs(args[0], unix.S_IFCHR)
		}},
		{Name: "S_ISDIR", Sig: "mode, /", Fn: func(_ *thread, _ value, args []value) (value, error) {
			return modeIs(args[0], unix.S_IFDIR)
		}},
		{Name: "S_ISFIFO", Sig: "mode, /", Fn: func(_ *thread, _ value, args []value) (value, error) {
			return modeIs(args[0], unix.S_IFIFO)
		}},
		{Name: "S_ISLNK", Sig: "mode, /", Fn: func(_ *thread, _ value, args []value) (value, error) {
			return modeIs(args[0], unix.S_IFLNK)
		}},
		{Name: "S_ISREG", Sig: "mode, /", Fn: func(_ *thread, _ value, args []value) (value, error) {
			return modeIs(args[0], unix.S_IFREG)
		}},
		{Name: "S_ISSOCK", Sig: "mode, /", Fn: func(_ *thread, _ value, args []value) (value, error) {
			return modeIs(args[0], unix.S_IFSOCK)
		}},
		{Name: "filemode", Sig: "mode, /", Fn: fileMode},
	},
	Attrs: []runtime.Attr{
		{Name: "S_IEXEC", Get: func(*thread, value) (value, error) { return integer(unix.S_IEXEC) }},
		{Name: "S_IFBLK", Get: func(*thread, value) (value, error) { return integer(unix.S_IFBLK) }},
		{Name: "S_IFCHR", Get: func(*thread, value) (value, error) { return integer(unix.S_IFCHR) }},
		{Name: "S_IFDIR", Get: func(*thread, value) (value, error) { return integer(unix.S_IFDIR) }},
		{Name: "S_IFIFO", Get: func(*thread, value) (value, error) { return integer(unix.S_IFIFO) }},
		{Name: "S_IFLNK", Get: func(*thread, value) (value, error) { return integer(unix.S_IFLNK) }},
		{Name: "S_IFREG", Get: func(*thread, value) (value, error) { return integer(unix.S_IFREG) }},
		{Name: "S_IFSOCK", Get: func(*thread, value) (value, error) { return integer(unix.S_IFSOCK) }},
		{Name: "S_IREAD", Get: func(*thread, value) (value, error) { return integer(unix.S_IREAD) }},
		{Name: "S_IRGRP", Get: func(*thread, value) (value, error) { return integer(unix.S_IRGRP) }},
		{Name: "S_IROTH", Get: func(*thread, value) (value, error) { return integer(unix.S_IROTH) }},
		{Name: "S_IRUSR", Get: func(*thread, value) (value, error) { return integer(unix.S_IRUSR) }},
		{Name: "S_IRWXG", Get: func(*thread, value) (value, error) { return integer(unix.S_IRWXG) }},
		{Name: "S_IRWXO", Get: func(*thread, value) (value, error) { return integer(unix.S_IRWXO) }},
		{Name: "S_IRWXU", Get: func(*thread, value) (value, error) { return integer(unix.S_IRWXU) }},
		{Name: "S_ISGID", Get: func(*thread, value) (value, error) { return integer(unix.S_ISGID) }},
		{Name: "S_ISUID", Get: func(*thread, value) (value, error) { return integer(unix.S_ISUID) }},
		{Name: "S_ISVTX", Get: func(*thread, value) (value, error) { return integer(unix.S_ISVTX) }},
		{Name: "S_IWGRP", Get: func(*thread, value) (value, error) { return integer(unix.S_IWGRP) }},
		{Name: "S_IWOTH", Get: func(*thread, value) (value, error) { return integer(unix.S_IWOTH) }},
		{Name: "S_IWRITE", Get: func(*thread, value) (value, error) { return integer(unix.S_IWRITE) }},
		{Name: "S_IWUSR", Get: func(*thread, value) (value, error) { return integer(unix.S_IWUSR) }},
		{Name: "S_IXGRP", Get: func(*thread, value) (value, error) { return integer(unix.S_IXGRP) }},
		{Name: "S_IXOTH", Get: func(*thread, value) (value, error) { return integer(unix.S_IXOTH) }},
		{Name: "S_IXUSR", Get: func(*thread, value) (value, error) { return integer(unix.S_IXUSR) }},
		{Name: "ST_MODE", Get: func(*thread, value) (value, error) { return integer(0) }},
		{Name: "ST_INO", Get: func(*thread, value) (value, error) { return integer(1) }},
		{Name: "ST_DEV", Get: func(*thread, value) (value, error) { return integer(2) }},
		{Name: "ST_NLINK", Get: func(*thread, value) (value, error) { return integer(3) }},
		{Name: "ST_UID", Get: func(*thread, value) (value, error) { return integer(4) }},
		{Name: "ST_GID", Get: func(*thread, value) (value, error) { return integer(5) }},
		{Name: "ST_SIZE", Get: func(*thread, value) (value, error) { return integer(6) }},
		{Name: "ST_ATIME", Get: func(*thread, value) (value, error) { return integer(7) }},
		{Name: "ST_MTIME", Get: func(*thread, value) (value, error) { return integer(8) }},
		{Name: "ST_CTIME", Get: func(*thread, value) (value, error) { return integer(9) }},
	},
	Missing: statMissing,
}

func modeOf(v value) (int, error) {
	mode, err := runtime.ToIndex(v)
	if err == nil && mode != int(uint32(mode)) {
		err = runtime.Errorf(runtime.OverflowError, "mode out of range")
	}
	return mode, err
}

func modeBits(v value, mask int) (value, error) {
	mode, err := modeOf(v)
	return runtime.MakeInt(mode & mask), err
}

func modeIs(v value, kind int) (value, error) {
	mode, err := modeOf(v)
	return runtime.Bool(mode&unix.S_IFMT == kind), err
}

func fileMode(_ *thread, _ value, args []value) (value, error) {
	mode, err := modeOf(args[0])
	letters := []byte("?rwxrwxrwx")
	letters[0] = "?pc?d?b?-?l?s???"[mode>>12&0xf]
	for i := range 9 {
		if mode&(0o400>>i) == 0 {
			letters[1+i] = '-'
		}
	}
	// The set-user, set-group and sticky bits share a place with an x.
	for i := range 3 {
		switch place := &letters[3+3*i]; {
		case mode&(0o4000>>i) == 0:
		case *place == 'x':
			*place = "sst"[i]
		default:
			*place = "SST"[i]
		}
	}
	return runtime.Str(letters), err
}
