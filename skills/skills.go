// Package skills holds the instructions for agents, so that each program can install its own.
package skills

import "embed"

// Files has a folder for each skill.
//
//go:embed */SKILL.md
var Files embed.FS
