package builtins

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
)

const defaultTrajectory = "/logs/agent/trajectory.json"

// An activity is what the checks read from an ATIF trajectory.
type activity struct {
	turns int
	calls map[string]int // by the tool's name
}

func trajectoryToolUsed(_ context.Context, c *call) error {
	tool, want := c.text("tool_name"), c.int("min_count")
	done, err := readTrajectory(c, tool)
	if err != nil || done.calls[tool] >= want {
		return err
	}
	hint := ""
	if done.calls[tool] == 0 {
		hint = offer(tool, slices.Sorted(maps.Keys(done.calls)))
	}
	return missf("the trajectory has %s of %s, want at least %d%s", count(done.calls[tool], "call"), show(tool), want, because(hint))
}

func trajectoryToolNotUsed(_ context.Context, c *call) error {
	tool := c.text("tool_name")
	done, err := readTrajectory(c, tool)
	if err != nil {
		return err
	}
	if done.calls[tool] > 0 {
		return missf("the trajectory has %s of %s, want none", count(done.calls[tool], "call"), show(tool))
	}
	for _, other := range slices.Sorted(maps.Keys(done.calls)) {
		if strings.EqualFold(other, tool) {
			c.warn(fmt.Sprintf("calls of %s do not count as calls of %s, since the letter case differs", show(other), show(tool)))
			break
		}
	}
	return nil
}

func trajectoryTurnCount(_ context.Context, c *call) error {
	limit := c.int("max_turns")
	done, err := readTrajectory(c, "")
	if err != nil || done.turns <= limit {
		return err
	}
	score := max(0, 1-float64(done.turns-limit)/float64(limit))
	return scoref(score, "the agent took %s, want at most %d", count(done.turns, "turn"), limit)
}

func readTrajectory(c *call, tool string) (activity, error) {
	path := c.text("path")
	if !c.arg("path").given && c.ws.Trajectory != "" {
		path = c.ws.Trajectory
	}
	if _, err := c.ws.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if _, err := c.ws.Stat(c.ws.Env.Abs(path)); err == nil {
			path = c.ws.Env.Abs(path)
		}
	}
	document, err := readJSON(c.ws, path)
	if err != nil {
		return activity{}, err
	}
	done, err := summarize(document, tool)
	if err != nil {
		return activity{}, missf("%s is not an ATIF trajectory: %v", path, err)
	}
	return done, nil
}

// summarize counts the calls of one tool, and of as many others as a hint searches.
func summarize(document any, tool string) (activity, error) {
	steps := member(document, "steps")
	if !isList(steps) {
		return activity{}, fmt.Errorf(`it has no list of "steps"%s`, because(inPlaceOfSteps(document)))
	}
	done := activity{calls: map[string]int{}}
	for i, step := range items(steps) {
		if !isObject(step) {
			return activity{}, fmt.Errorf("steps.%d is not an object", i)
		}
		if member(step, "source") == "agent" {
			done.turns++
		}
		calls := member(step, "tool_calls")
		if calls == nil {
			continue
		}
		if !isList(calls) {
			return activity{}, fmt.Errorf("steps.%d.tool_calls is not a list", i)
		}
		for j, toolCall := range items(calls) {
			if !isObject(toolCall) {
				return activity{}, fmt.Errorf("steps.%d.tool_calls.%d is not an object", i, j)
			}
			if name, ok := member(toolCall, "function_name").(string); ok && (name == tool || len(done.calls) < maxOffered) {
				done.calls[name]++
			}
		}
	}
	return done, nil
}

func inPlaceOfSteps(document any) string {
	if isObject(document) {
		return offer("steps", keys(document))
	}
	return "it holds " + kind(document)
}

// member returns nil unless v is an object that has the key.
func member(v any, key string) any {
	value, _ := lookUp(v, key)
	return value
}
