package bridge

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"deskhand/internal/bridge/state"
	"deskhand/skills"
)

func skillsCommand(program string, names []string) *cobra.Command {
	command := &cobra.Command{
		Use: "install-skills", Args: cobra.NoArgs,
		Short: "Put the skills where agents find them, and print the MCP settings for the common clients.",
	}
	dirs := command.Flags().StringArray("dir", nil, "a folder of skills; ~/.claude/skills and ~/.codex/skills by default")
	command.RunE = func(command *cobra.Command, _ []string) error {
		self, err := os.Executable()
		if *dirs == nil && err == nil {
			var home string
			home, err = os.UserHomeDir()
			*dirs = []string{filepath.Join(home, ".claude", "skills"), filepath.Join(home, ".codex", "skills")}
		}
		if err != nil {
			return failed(err)
		}
		for _, dir := range *dirs {
			for _, name := range names {
				if err := installSkill(command.OutOrStdout(), name, filepath.Join(dir, name, "SKILL.md")); err != nil {
					return failed(err)
				}
			}
		}
		printMCPSettings(command.OutOrStdout(), program, self)
		return nil
	}
	return command
}

// installSkill keeps a different file that was there, since the user may have written it.
func installSkill(w io.Writer, name, path string) error {
	skill, err := skills.Files.ReadFile(name + "/SKILL.md")
	if err != nil {
		return err
	}
	switch earlier, err := os.ReadFile(path); {
	case errors.Is(err, fs.ErrNotExist), err == nil && bytes.Equal(earlier, skill):
	case err != nil:
		return err
	default:
		kept := path + ".before-" + strconv.FormatInt(time.Now().UnixMilli(), 10)
		if err := os.Rename(path, kept); err != nil {
			return err
		}
		fmt.Fprintln(w, "Kept the earlier one as", kept)
	}
	if err := state.Replace(path, skill); err != nil {
		return err
	}
	fmt.Fprintln(w, "Installed", path)
	return nil
}

func printMCPSettings(w io.Writer, program, executable string) {
	path, _ := json.Marshal(executable) // a JSON string is a TOML one too
	fmt.Fprintf(w, `
Claude Code (.mcp.json), Claude Desktop (claude_desktop_config.json), Cursor (mcp.json):
  {"mcpServers": {"%[1]s": {"command": %[2]s, "args": ["mcp"]}}}

VS Code (.vscode/mcp.json):
  {"servers": {"%[1]s": {"type": "stdio", "command": %[2]s, "args": ["mcp"]}}}

Codex (~/.codex/config.toml):
  [mcp_servers.%[1]s]
  command = %[2]s
  args = ["mcp"]
`, program, path)
}
