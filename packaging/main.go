// Command packaging builds every package into dist. It needs GoReleaser, and publishes nothing.
//
//	go run ./packaging -url https://example.com/deskhand
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"deskhand/internal/bridge"
)

const dist = "dist"

var programs = []string{"swx", "pup"}

func main() {
	address := flag.String("url", "", "where the files of dist will be downloaded from; that folder itself by default")
	testedOnly := flag.Bool("tested-only", false, "build only for Windows and Linux on amd64")
	flag.Parse()
	if err := build(*address, *testedOnly); err != nil {
		log.Fatal(err)
	}
}

func build(address string, testedOnly bool) error {
	const completions = "completions"
	defer os.RemoveAll(completions)
	if err := writeCompletions(completions); err != nil {
		return err
	}
	release := exec.Command("goreleaser", "release", "--snapshot", "--clean")
	release.Env = append(os.Environ(), "VERSION="+bridge.Version, fmt.Sprint("TESTED_ONLY=", testedOnly))
	release.Stdout, release.Stderr = os.Stdout, os.Stderr
	if err := release.Run(); err != nil {
		return err
	}
	for _, program := range programs {
		if err := packForAB(program, address); err != nil {
			return fmt.Errorf("pack %s for ab: %w", program, err)
		}
	}
	return nil
}

func writeCompletions(dir string) error {
	err := os.MkdirAll(dir, 0o755)
	for _, program := range programs {
		for shell, extension := range map[string]string{"bash": ".bash", "zsh": ".zsh", "fish": ".fish", "powershell": ".ps1"} {
			// Built as the release is, so that the two share the compiler's cache.
			generate := exec.Command("go", "run", "-trimpath", "./cmd/"+program, "completion", shell)
			generate.Env, generate.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
			script, failure := generate.Output()
			err = errors.Join(err, failure, os.WriteFile(filepath.Join(dir, program+extension), script, 0o644))
		}
	}
	return err
}
