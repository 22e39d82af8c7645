package swx

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/png"
	"io"
	"path/filepath"
	"strings"

	"deskhand/internal/bridge/text"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/swx/files"
	"deskhand/sldfile"
)

func previewVerb() verb.Verb {
	return verb.Def[previewIn, previewOut]{
		Name:        "preview",
		Summary:     "Give the picture that SOLIDWORKS saved in a document, as a PNG.",
		Example:     `{"filePath": "bracket.SLDPRT", "outputPath": "bracket.png"}`,
		AppOptional: true,
		Plan:        readsFiles[previewIn],
		Run:         runPreview,
	}
}

type previewIn struct {
	subject
	Configuration string          `json:"configuration" doc:"few files have a picture of any but the active one"`
	Sheet         string          `json:"sheet" doc:"a drawing's sheet, by name"`
	OutputPath    verb.OutputPath `json:"outputPath" doc:"a new .png file; by default one in the scratch folder"`
}

func (in previewIn) Validate() error { return needExtension(in.OutputPath, ".png") }

// needExtension keeps a destination's name true to its content.
func needExtension(path verb.OutputPath, extension string) error {
	if path != "" && !strings.EqualFold(filepath.Ext(string(path)), extension) {
		return fmt.Errorf("outputPath must end in %s, and %s does not", extension, path)
	}
	return nil
}

// picture is a PNG that was written, under the names by which ab copies it to the caller.
type picture struct {
	FullPath string `json:"fullPath"`
	SafePath string `json:"safePath" doc:"the same file, or a smaller copy of a large screenshot"`
	Width    int    `json:"width"`
	Height   int    `json:"height"`
}

func (p picture) Picture() string { return p.SafePath }

func (p picture) Print(printer *text.Printer) {
	printer.Line("Wrote %s (%d x %d).", p.FullPath, p.Width, p.Height)
}

// writePicture saves a PNG at outputPath, or in the scratch folder under the document's name.
func writePicture(call *verb.Call, outputPath verb.OutputPath, document string, content []byte) (picture, error) {
	size, err := png.DecodeConfig(bytes.NewReader(content))
	if err != nil {
		return picture{}, files.Explain(document, err)
	}
	path := string(outputPath)
	if path == "" {
		if path, err = call.Scratch(filepath.Base(document) + ".png"); err != nil {
			return picture{}, err
		}
	}
	return picture{path, path, size.Width, size.Height}, call.WriteFile(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

type previewOut struct {
	answered
	picture
}

func runPreview(_ context.Context, call *verb.Call, in previewIn) (previewOut, error) {
	out := previewOut{answered: answered{fromFile, in.path()}}
	file, err := files.Open(out.FilePath)
	if err != nil {
		return out, err
	}
	defer file.Close()
	content, err := in.choose(file, out.FilePath)
	if errors.Is(err, sldfile.ErrAbsent) {
		return out, verb.Fail("no_preview", "%s stores no such picture", out.FilePath).WithHint("Save it in SOLIDWORKS with that view showing.")
	}
	if err != nil {
		return out, files.Explain(out.FilePath, err)
	}
	out.picture, err = writePicture(call, in.OutputPath, out.FilePath, content)
	return out, err
}

func (in previewIn) choose(file *sldfile.File, path string) ([]byte, error) {
	switch {
	case in.Configuration != "":
		chosen, err := files.SelectConfiguration(file, path, in.Configuration)
		if err != nil {
			return nil, err
		}
		return file.ConfigurationPreview(chosen)
	case in.Sheet != "":
		sheets, err := file.Sheets()
		if err != nil {
			return nil, err
		}
		var names []string
		for index, sheet := range sheets {
			if names = append(names, sheet.Name); strings.EqualFold(sheet.Name, in.Sheet) {
				return file.SheetPreview(index)
			}
		}
		return nil, verb.Fail("unknown_sheet", "%s has no sheet %q; it has: %s", path, in.Sheet, cmp.Or(strings.Join(names, ", "), "none"))
	}
	return file.Preview()
}
