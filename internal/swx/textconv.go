package swx

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"deskhand/internal/bridge/text"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/intent"
	"deskhand/internal/cad/mesh"
	"deskhand/internal/cad/project"
	"deskhand/internal/cad/scene"
	"deskhand/internal/cad/sheet"
	"deskhand/sldfile"
)

type textconvOut struct {
	fileAnswer
	Lines []string `json:"lines"`
}

func (out textconvOut) Print(p *text.Printer) {
	for _, line := range out.Lines {
		p.Line("%s", line)
	}
}

func textconvVerb() verb.Verb {
	return verb.Def[fileArgs, textconvOut]{
		Name: "textconv", AppOptional: true,
		Summary: "Describe one file as stable lines of text, for git diff.",
		Details: "A lock file or a damaged file is described in one line, and is no error, so that git goes on.",
		Example: `{"filePath": "examples/sheave-block/SB-110.SLDASM"}`,
		Plan:    readsFiles[fileArgs],
		Run: func(ctx context.Context, _ *verb.Call, in fileArgs) (textconvOut, error) {
			out := textconvOut{fileAnswer: fileAnswer{fromFile, in.path()}}
			file, err := sldfile.Open(out.FilePath)
			if err == nil {
				defer file.Close()
				if err = out.describe(ctx, file); err == nil {
					err = file.Verify()
				}
			}
			if err != nil {
				err = out.describeFault(err)
			}
			return out, err
		},
	}
}

func (out *textconvOut) add(format string, args ...any) {
	out.Lines = append(out.Lines, fmt.Sprintf(format, args...))
}

// describeFault gives a line for a file that is no sound document, since an error would stop git.
// Its checksum tells two such files apart.
func (out *textconvOut) describeFault(fault error) error {
	sum, size, err := project.FileChecksum(out.FilePath)
	if err != nil {
		return err
	}
	if pathError, ok := errors.AsType[*fs.PathError](fault); ok {
		fault = pathError.Err // without the name of git's temporary copy
	}
	out.add("cannot be read: %v; %d bytes, SHA-256 %s", fault, size, sum)
	return nil
}

// describe opens no other file and never uses this one's name, as git passes a temporary copy.
func (out *textconvOut) describe(ctx context.Context, file *sldfile.File) error {
	own, variants, propertiesErr := project.AllProperties(file)
	materials, materialsErr := file.Materials()
	_, references, referencesErr := file.References()
	tables, tablesErr := file.Tables()
	if err := cmp.Or(propertiesErr, materialsErr, referencesErr, tablesErr); err != nil {
		return err
	}
	out.add("%s", file.Kind())
	if project.SavedWith(file) != nil {
		out.add("saved with %d", *project.SavedWith(file))
	}
	out.properties("", own)
	if file.Kind() != sldfile.Assembly {
		for _, reference := range references {
			out.add("uses %s", reference.Name())
		}
	}
	tree, _ := file.Tree() // References has read it, if there is one
	slices.SortFunc(variants, func(a, b project.Variant) int { return cmp.Compare(a.Name, b.Name) })
	for _, v := range variants {
		out.add("configuration %s", v.Name)
		if v.Flags&sldfile.OwnPartNumber != 0 {
			out.add("  part number %s", v.PartNumber(""))
		}
		if material := materials[v.Name].Name; material != "" {
			out.add("  material %s", material)
		}
		out.properties("  ", v.Properties)
		if tree != nil && tree.Root(v.Name) != nil {
			out.components(tree.Root(v.Name).Components)
		}
		facts, _ := intent.Facts(file, v.Configuration) // Verify tells of damage
		for _, fact := range facts {
			out.add("  %s", fact)
		}
		if file.Kind() == sldfile.Part {
			out.bodies(ctx, file, v.Name)
		}
	}
	if file.Kind() == sldfile.Drawing {
		plots, err := file.Plots()
		if err != nil && !errors.Is(err, sldfile.ErrAbsent) {
			return err
		}
		for _, plot := range plots {
			out.Lines = append(out.Lines, sheet.Describe(plot)...)
		}
	}
	for _, table := range tables {
		out.add("table %s", table.Name)
		for _, row := range table.Rows {
			out.add("  %s", strings.Join(row.Cells, " | "))
		}
	}
	return nil
}

func (out *textconvOut) properties(indent string, list []sldfile.Property) {
	properties := design.Merge(list)
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		out.add("%sproperty %s = %s", indent, name, properties[name])
	}
}

func (out *textconvOut) components(components []sldfile.Component) {
	for _, c := range slices.SortedFunc(slices.Values(components), func(a, b sldfile.Component) int { return cmp.Compare(a.Name, b.Name) }) {
		line := fmt.Sprintf("  component %s: %s (%s)", c.Name, c.Model.File.Name(), c.Model.Configuration.Name)
		switch pose, placed := mesh.PoseOf(c.Transform); {
		case c.Suppressed:
			line += " suppressed"
		case placed:
			line += fmt.Sprintf(" at %v", pose.Origin.Rounded())
			if pose.Turn() > 1e-4 {
				line += fmt.Sprintf(" with x along %v and z along %v", pose.X.Rounded(), pose.Z.Rounded())
			}
		}
		if c.ExcludedFromBOM || c.Envelope {
			line += ", not in the BOM"
		}
		out.add("%s", line)
	}
}

func (out *textconvOut) bodies(ctx context.Context, file *sldfile.File, configuration string) {
	shape := scene.Shape{Model: &design.Model{Configuration: configuration}}
	if shape.Read(ctx, file, scene.Needs{HiddenBodies: true}); shape.Problem != "" {
		out.add("  no shape: %s", shape.Problem)
	}
	for i, body := range slices.Concat(shape.Bodies, shape.Hidden) {
		line := fmt.Sprintf("body of size %v mm, area %.1f mm²", body.Box.Size().Rounded(), body.Area)
		if body.Solid {
			line += fmt.Sprintf(", volume %.1f mm³, centre %v", body.Volume(), body.Mass.Center.Rounded())
		}
		switch {
		case i >= len(shape.Bodies):
			line = "hidden " + line
		case !shape.Exact:
			line += ", by its mesh"
		}
		out.add("  %s", line)
	}
}
