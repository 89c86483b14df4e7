package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/rewardkit/rewardkit/internal/diag"
)

// arrange rewrites a command line in the one form that urfave/cli reads: the
// subcommand, each flag under its main name, and then the arguments. The
// library stops reading flags at the first argument, and refuses a repeated
// flag that is spelled in two ways.
func arrange(app *cli.App, args []string) ([]string, error) {
	command := app.Command("run")
	if len(args) > 0 {
		if args[0] == "help" && len(args) > 1 && app.Command(args[1]) == nil {
			return nil, usagef("there is no command %q", args[1])
		}
		if slices.Contains([]string{"help", "-h", "--help", "-v", "--version"}, args[0]) {
			return args, nil
		}
		if named := app.Command(args[0]); named != nil {
			command, args = named, args[1:]
		}
	}

	flags, operands := []string{command.Name}, []string{"--"}
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		switch {
		case arg == "--":
			operands, args = append(operands, args...), nil
			continue
		case arg == "-h" || arg == "--help":
			return []string{"help", command.Name}, nil
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			operands = append(operands, arg)
			continue
		}
		written, value, hasValue := strings.Cut(arg, "=")
		flag, err := findFlag(command, written)
		if err != nil {
			return nil, err
		}
		if _, isSwitch := flag.(*cli.BoolFlag); isSwitch && !hasValue {
			value = "true"
		} else if !hasValue {
			if len(args) == 0 || strings.HasPrefix(args[0], "--") {
				return nil, usagef("%s needs a value", written)
			}
			value, args = args[0], args[1:]
		}
		flags = append(flags, "--"+flag.Names()[0]+"="+value)
	}
	return append(flags, operands...), nil
}

func findFlag(command *cli.Command, written string) (cli.Flag, error) {
	name := strings.TrimPrefix(written[1:], "-")
	var known []string
	for _, flag := range command.Flags {
		if slices.Contains(flag.Names(), name) {
			return flag, nil
		}
		known = append(known, flag.Names()...)
	}
	unknown := diag.Diagnostic{Msg: "unknown flag " + written}
	if near := diag.Nearest(name, known); near != "" {
		unknown.Near = "--" + near
	}
	return nil, usageError{unknown}
}
