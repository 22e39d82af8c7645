// Command swx reads SOLIDWORKS projects, through a CLI, MCP and the Adom Bridge protocol.
package main

import (
	"os"

	"deskhand/internal/swx"
)

func main() { os.Exit(swx.Main()) }
