package main

import (
	"github.com/urfave/cli/v2"

	"github.com/rewardkit/rewardkit/schema"
)

func schemaCommand() *cli.Command {
	return &cli.Command{
		Name:        "schema",
		Usage:       "print the JSON Schema of a judge file or of reward.toml",
		ArgsUsage:   "judge|reward",
		Description: "Example:\n\n   rewardkit schema judge > judge.schema.json",
		Action: func(c *cli.Context) error {
			schemas := map[string]func() ([]byte, error){"judge": schema.JudgeSchema, "reward": schema.RewardSchema}
			generate := schemas[c.Args().First()]
			if generate == nil || c.NArg() != 1 {
				return usagef("schema takes one argument: judge or reward")
			}
			text, err := generate()
			if err == nil {
				_, err = c.App.Writer.Write(text)
			}
			return err
		},
	}
}
