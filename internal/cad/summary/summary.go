// Package summary writes what a change did as Markdown with pictures, for a comment on a pull request.
package summary

import (
	"context"
	"fmt"
	"image"
	"image/png"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/render"
	"deskhand/internal/cad/scene"
	"deskhand/internal/table"
)

// These keep a summary within the size of a comment.
const MaxPictures, maxRows = 12, 100

// Summary holds plain text, which is escaped as it is written.
type Summary struct {
	Title, Verdict string
	Table          table.Table
	Pictures       []Picture
}

// Picture shows one thing before and after the change. Either side may be empty.
type Picture struct {
	Title         string
	Before, After []render.Item
	// Difference, if there is one, is drawn as a second picture.
	Difference []render.Item
}

// IsName tells a summary's path from that of another report.
func IsName(path verb.OutputPath) bool { return strings.EqualFold(filepath.Ext(string(path)), ".md") }

func pictureFolder(path verb.OutputPath) string {
	return strings.TrimSuffix(string(path), filepath.Ext(string(path))) + "-pictures"
}

// Plan is that of a verb that reads files, and may write a summary at path.
func Plan(path verb.OutputPath) verb.Plan {
	plan := verb.Plan{Effect: verb.Read, Needs: verb.Files}
	if IsName(path) {
		plan.Destinations = []string{pictureFolder(path)}
	}
	return plan
}

// Save writes the pictures, if there are any, in a folder beside the summary.
func (s Summary) Save(ctx context.Context, call *verb.Call, path verb.OutputPath, each scene.Each) error {
	s.Pictures = s.Pictures[:min(len(s.Pictures), MaxPictures)]
	if len(s.Pictures) > 0 {
		if err := call.Create(pictureFolder(path), func(staged string) error { return s.draw(ctx, staged, each) }); err != nil {
			return err
		}
	}
	return call.WriteFile(string(path), func(w io.Writer) error { return s.write(w, filepath.Base(pictureFolder(path))) })
}

func pictureName(i int) string { return fmt.Sprint(i+1, ".png") }

func differenceName(i int) string { return fmt.Sprint(i+1, "-difference.png") }

func (s Summary) draw(ctx context.Context, folder string, each scene.Each) error {
	if err := os.Mkdir(folder, 0o777); err != nil {
		return err
	}
	save := func(name string, drawn image.Image) error {
		return verb.WriteNew(filepath.Join(folder, name), func(w io.Writer) error { return png.Encode(w, drawn) })
	}
	for i, p := range s.Pictures {
		drawn, err := render.SideBySide(ctx, p.Before, p.After, 1200, 500, each)
		if err == nil {
			err = save(pictureName(i), drawn)
		}
		if err == nil && p.Difference != nil {
			if drawn, err = render.Picture(ctx, p.Difference, "isometric", 800, 600, each); err == nil {
				err = save(differenceName(i), drawn)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s Summary) write(w io.Writer, folder string) error {
	var out strings.Builder
	fmt.Fprintf(&out, "## %s\n\n%s\n", table.Markdown(s.Title), table.Markdown(s.Verdict))
	notes, rows := s.Table.Notes, s.Table.Rows
	if len(rows) > maxRows {
		notes = append(notes, fmt.Sprintf("These are the first %d of %d rows.", maxRows, len(rows)))
	}
	if len(rows) > 0 {
		out.WriteString("\n")
		_ = table.Table{Header: s.Table.Header, Rows: rows[:min(len(rows), maxRows)]}.WriteMarkdown(&out) // a Builder cannot fail
	}
	for _, note := range notes {
		fmt.Fprintf(&out, "\n%s\n", table.Markdown(note))
	}
	for i, p := range s.Pictures {
		caption := "Before is on the left, and after on the right."
		if len(p.Before) == 0 {
			caption = "This is how it is now."
		} else if len(p.After) == 0 {
			caption = "This is how it was."
		}
		fmt.Fprintf(&out, "\n### %s\n\n%s\n\n![%[1]s](%[3]s/%[4]s)\n", table.Markdown(p.Title), caption, url.PathEscape(folder), pictureName(i))
		if p.Difference != nil {
			fmt.Fprintf(&out, "\nMaterial that was removed is red, and material that was added is green.\n\n![Difference](%s/%s)\n",
				url.PathEscape(folder), differenceName(i))
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}
