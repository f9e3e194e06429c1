package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// choice is a flag that takes one of a few words.
type choice struct {
	value   string
	allowed []string
}

// add registers the flag. The first word is the default.
func (c *choice) add(cmd *cobra.Command, name, usage string, allowed ...string) {
	c.value, c.allowed = allowed[0], allowed
	cmd.Flags().Var(c, name, usage+": "+c.list())
	completeFrom(cmd, name, func() []string { return allowed })
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return "string" }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return errors.New("it must be " + c.list())
	}
	c.value = value
	return nil
}

func (c *choice) list() string {
	last := len(c.allowed) - 1
	return strings.Join(c.allowed[:last], ", ") + " or " + c.allowed[last]
}

// takesOne asks for exactly one argument.
func takesOne(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("%s takes one %s", cmd.Name(), what)
		}
		return nil
	}
}

// Registering a completion fails only for a flag that does not exist, which any run shows.

func completeFrom(cmd *cobra.Command, flag string, words func() []string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return words(), cobra.ShellCompDirectiveNoFileComp
	}))
}

func completeFolders(cmd *cobra.Command, flag string) { cobra.CheckErr(cmd.MarkFlagDirname(flag)) }
