package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

// readSecret asks at the terminal without an echo, or else takes the first line of stdin.
func readSecret(ctx context.Context, name string) (string, error) {
	stdin := int(os.Stdin.Fd())
	before, err := term.GetState(stdin)
	if err != nil {
		line, err := bufio.NewReader(io.LimitReader(os.Stdin, 1<<16)).ReadString('\n')
		if line == "" {
			return "", fmt.Errorf("the %s is read from the terminal or from stdin, which is empty: %w", name, err)
		}
		return strings.TrimRight(strings.TrimPrefix(line, "\ufeff"), "\r\n"), nil
	}
	fmt.Fprintf(os.Stderr, "Enter the %s: ", name)
	defer fmt.Fprintln(os.Stderr)
	var secret []byte
	typed := make(chan error, 1)
	go func() {
		var err error
		secret, err = term.ReadPassword(stdin)
		typed <- err
	}()
	select {
	case err := <-typed:
		return string(secret), err
	case <-ctx.Done():
		return "", errors.Join(ctx.Err(), term.Restore(stdin, before))
	}
}
