package revision

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/design"
)

// repository is a folder in a git work tree. Only commands that change nothing there are run in it.
type repository string

func (r repository) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "git", append([]string{"-C", string(r), "-c", "core.fsmonitor=false"}, args...)...)
	command.Env = append(os.Environ(), "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0")
	return command
}

func explain(err error) error {
	if failed, ok := errors.AsType[*exec.ExitError](err); ok && len(failed.Stderr) > 0 {
		return errors.New(string(bytes.TrimSpace(failed.Stderr)))
	}
	return err
}

func (r repository) line(ctx context.Context, args ...string) (string, error) {
	out, err := r.command(ctx, args...).Output()
	return strings.TrimRight(string(out), "\r\n"), explain(err)
}

// list runs a command that was given -z.
func (r repository) list(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.line(ctx, args...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 }), err
}

// blob is a file's content in a commit, and where to put it.
type blob struct{ id, path string }

func (r repository) extract(ctx context.Context, blobs []blob) error {
	var ids strings.Builder
	for _, b := range blobs {
		ids.WriteString(b.id + "\n")
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	command := r.command(ctx, "cat-file", "--batch")
	command.Stdin = strings.NewReader(ids.String())
	pipe, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return err
	}
	defer func() { stop(); _ = command.Wait() }() // a failure shows as output that ends early
	out := bufio.NewReader(pipe)
	for _, b := range blobs {
		var id string
		var size int64
		if _, err := fmt.Fscanf(out, "%s blob %d\n", &id, &size); err != nil {
			return fmt.Errorf("git does not have the content of %s: %w", filepath.Base(b.path), err)
		}
		if err := r.write(ctx, b.path, out, size); err != nil {
			return err
		}
		_, _ = out.Discard(1) // the line end after the content
	}
	return nil
}

var lfsPointer = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^version https://git-lfs.*\s(?:.*\s)*oid sha256:(([0-9a-f]{2})([0-9a-f]{2})[0-9a-f]{60})\s`)
})

func (r repository) write(ctx context.Context, path string, content *bufio.Reader, size int64) error {
	const longestPointer = 1024
	copyTo := func(w io.Writer) error { _, err := io.CopyN(w, content, size); return err }
	if size > longestPointer {
		return verb.WriteNew(path, copyTo)
	}
	var small bytes.Buffer
	if err := copyTo(&small); err != nil {
		return err
	}
	oid := lfsPointer().FindStringSubmatch(small.String())
	if oid == nil {
		return os.WriteFile(path, small.Bytes(), 0o600)
	}
	store, err := r.line(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir")
	if object := filepath.Join(store, "lfs", "objects", oid[2], oid[3], oid[1]); err == nil && exists(object) {
		return link(object, path)
	}
	return verb.WriteNew(path, func(w io.Writer) error {
		fetch := r.command(ctx, "lfs", "smudge")
		fetch.Stdin, fetch.Stdout, fetch.Env = &small, w, append(fetch.Env, "GIT_LFS_SKIP_SMUDGE=0", "GIT_LFS_SKIP_DOWNLOAD_ERRORS=0")
		if fetch.Run() != nil {
			return verb.Fail(design.CodeGitLFSPointer, "Git LFS cannot get the earlier %s", filepath.Base(path)).
				WithHint("Run git lfs fetch with that revision.")
		}
		return nil
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// link copies where links are not allowed, as is usual on Windows.
func link(from, to string) error {
	if os.Symlink(from, to) == nil {
		return nil
	}
	return verb.CopyNew(from, to)
}
