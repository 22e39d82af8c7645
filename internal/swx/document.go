package swx

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"deskhand/internal/bridge/text"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/project"
	"deskhand/internal/solidworks/client"
	"deskhand/internal/solidworks/live"
	"deskhand/internal/solidworks/loaded"
	"deskhand/sldfile"
)

func (sw *solidworks) documentVerbs() []verb.Verb {
	return []verb.Verb{
		verb.Def[infoIn, documentOut]{
			Name:     "document_info",
			Summary:  "Describe a part, assembly or drawing: its release, configurations, properties and direct references.",
			Example:  `{"filePath": "examples/sheave-block/SB-111.SLDPRT"}`,
			Everyday: true, AppOptional: true,
			Plan: withEffect[infoIn](verb.Read),
			Run:  sw.documentInfo,
		},
		verb.Def[propsIn, propsOut]{
			Name:        "props_get",
			Summary:     "Give a document's custom properties, as they apply in one configuration.",
			Example:     `{"filePath": "examples/sheave-block/SB-111.SLDPRT", "configuration": "Steel"}`,
			AppOptional: true,
			Plan:        withEffect[propsIn](verb.Read),
			Run:         sw.propsGet,
		},
	}
}

type infoIn struct {
	fileOrLive
	searchArgs
}

type documentOut struct {
	fileAnswer
	Name           string              `json:"name"`
	Kind           sldfile.Kind        `json:"kind" enum:"part,assembly,drawing"`
	SavedWith      *int                `json:"savedWith" doc:"the release, as a year; null if it is unknown"`
	SavedAt        *time.Time          `json:"savedAt"`
	SavedBy        *string             `json:"savedBy"`
	InUse          bool                `json:"inUse" doc:"it has a lock file, so someone may have newer, unsaved work"`
	Properties     design.Properties   `json:"properties" doc:"the file's own; each configuration lists those that override them"`
	Configurations []configurationInfo `json:"configurations"`
	Sheets         []sheetInfo         `json:"sheets,omitempty"`
	References     []directReference   `json:"references" doc:"what it uses directly; the references verb follows them all the way"`
	Modified       *bool               `json:"modified,omitempty" doc:"from SOLIDWORKS: it has unsaved changes"`
	Warnings       []string            `json:"warnings,omitempty"`
}

type configurationInfo struct {
	Name       string            `json:"name"`
	Active     bool              `json:"active"`
	Parent     string            `json:"parent,omitempty"`
	PartNumber string            `json:"partNumber"`
	Material   *string           `json:"material"`
	Properties design.Properties `json:"properties"`
}

type sheetInfo struct {
	Name  string `json:"name"`
	Views int    `json:"views"`
}

type directReference struct {
	FileName string           `json:"fileName"`
	Status   design.Status    `json:"status"`
	Relation project.Relation `json:"relation"`
	FilePath *string          `json:"filePath"`
}

func savedInfo(ctx context.Context, call *verb.Call, in infoIn) (documentOut, error) {
	path := in.path()
	out := documentOut{
		fileAnswer: fileAnswer{fromFile, path}, Name: filepath.Base(path), Configurations: []configurationInfo{}, References: []directReference{},
	}
	file, err := project.Open(path)
	if err != nil {
		return out, err
	}
	defer file.Close()
	own, variants, propertiesErr := project.AllProperties(file)
	history, historyErr := file.History()
	materials, materialsErr := file.Materials()
	sheets, sheetsErr := file.Sheets()
	if err := cmp.Or(propertiesErr, historyErr, materialsErr, sheetsErr); err != nil {
		return out, project.Explain(path, err)
	}
	out.Kind, out.SavedWith, out.Properties = file.Kind(), project.SavedWith(file), design.Merge(own)
	if !history.Saved.IsZero() {
		out.SavedAt = &history.Saved
	}
	if history.SavedBy != "" {
		out.SavedBy = &history.SavedBy
	}
	for _, v := range variants {
		info := configurationInfo{
			Name: v.Name, Active: v.Active, Parent: v.Parent, PartNumber: v.PartNumber(out.Name), Properties: design.Merge(v.Properties),
		}
		if material, assigned := materials[v.Name]; assigned {
			info.Material = &material.Name
		}
		out.Configurations = append(out.Configurations, info)
	}
	for _, sheet := range sheets {
		out.Sheets = append(out.Sheets, sheetInfo{sheet.Name, len(sheet.Views)})
	}

	proj, err := in.openProject(ctx, call, path)
	if err != nil {
		return out, err
	}
	out.InUse = proj.InUse(path)
	needs, err := proj.Needs(ctx, 1, path)
	for _, need := range needs {
		out.References = append(out.References, directReference{need.FileName, need.Status, need.Relation, need.FilePath})
	}
	return out, err
}

type propsIn struct {
	fileOrLive
	Configuration string `json:"configuration" doc:"by default the one that was active"`
}

type propsOut struct {
	fileAnswer
	Configuration           *string           `json:"configuration" doc:"null for a drawing"`
	Properties              design.Properties `json:"properties" doc:"the file's, overridden by the configuration's"`
	FileProperties          design.Properties `json:"fileProperties"`
	ConfigurationProperties design.Properties `json:"configurationProperties"`
	Formulas                design.Properties `json:"formulas" doc:"what linked values were evaluated from"`
	Warnings                []string          `json:"warnings,omitempty"`
}

func savedProps(in propsIn) (propsOut, error) {
	out := propsOut{fileAnswer: fileAnswer{fromFile, in.path()}}
	file, err := project.Open(out.FilePath)
	if err != nil {
		return out, err
	}
	defer file.Close()
	own, err := file.Properties()
	var specific []sldfile.Property
	if err == nil && (file.Kind() != sldfile.Drawing || in.Configuration != "") {
		var chosen sldfile.Configuration
		if chosen, err = project.SelectConfiguration(file, out.FilePath, in.Configuration); err == nil {
			out.Configuration = &chosen.Name
			specific, err = file.ConfigurationProperties(chosen)
		}
	}
	out.fill(own, specific)
	return out, project.Explain(out.FilePath, err)
}

func (out *propsOut) fill(own, specific []sldfile.Property) {
	out.Properties, out.FileProperties, out.ConfigurationProperties = design.Merge(own, specific), design.Merge(own), design.Merge(specific)
	out.Formulas = design.Properties{}
	for _, property := range slices.Concat(own, specific) {
		delete(out.Formulas, property.Name)
		if property.Formula != "" {
			out.Formulas[property.Name] = property.Formula
		}
	}
}

func (out propsOut) Print(p *text.Printer) {
	var rows [][]string
	for _, name := range slices.Sorted(maps.Keys(out.Properties)) {
		from := "file"
		if _, specific := out.ConfigurationProperties[name]; specific {
			from = design.OrBlank(out.Configuration)
		}
		rows = append(rows, []string{name, out.Properties[name], from, out.Formulas[name]})
	}
	p.Table([]string{"Property", "Value", "From", "Formula"}, rows)
	printWarnings(p, out.Warnings)
}

func (sw *solidworks) propsGet(ctx context.Context, call *verb.Call, in propsIn) (propsOut, error) {
	if onDisk, doubts := sw.useFile(ctx, call, in.fileOrLive); onDisk {
		out, err := savedProps(in)
		out.Warnings = doubts
		return out, err
	}
	details, err := client.Ask(ctx, sw.Client, call, live.GetDetails, in.request(), live.DetailsArgs{Configuration: in.Configuration})
	out := propsOut{fileAnswer: fileAnswer{details.Source, details.Path}, Warnings: details.Warnings}
	var specific []sldfile.Property
	for _, v := range details.Variants { // a drawing has none, and any other document the one asked for
		out.Configuration, specific = &v.Name, v.Properties
	}
	out.fill(details.Properties, specific)
	return out, err
}

func (sw *solidworks) documentInfo(ctx context.Context, call *verb.Call, in infoIn) (documentOut, error) {
	if onDisk, doubts := sw.useFile(ctx, call, in.fileOrLive); onDisk {
		out, err := savedInfo(ctx, call, in)
		out.Warnings = doubts
		return out, err
	}
	details, err := client.Ask(ctx, sw.Client, call, live.GetDetails, in.request(), live.DetailsArgs{All: true})
	if err != nil {
		return documentOut{}, err
	}
	// When and by what it was last saved is known only to its file, if it has one that can be read.
	in.FilePath = verb.Path(details.Path)
	saved, _ := savedInfo(ctx, call, in)
	out := documentOut{
		fileAnswer: fileAnswer{details.Source, details.Path}, Name: details.DocumentName, Kind: details.Kind,
		SavedWith: saved.SavedWith, SavedAt: saved.SavedAt, SavedBy: saved.SavedBy, Sheets: saved.Sheets, InUse: true,
		Properties: design.Merge(details.Properties), Configurations: []configurationInfo{}, References: []directReference{},
		Modified: &details.Unsaved, Warnings: details.Warnings,
	}
	for _, v := range details.Variants {
		info := configurationInfo{
			Name: v.Name, Active: v.Active, Parent: v.Parent, PartNumber: v.PartNumber, Properties: design.Merge(v.Properties),
		}
		if v.Material != nil {
			info.Material = &v.Material.Name
		}
		out.Configurations = append(out.Configurations, info)
	}
	relation := map[sldfile.Kind]project.Relation{
		sldfile.Assembly: project.Component, sldfile.Part: project.Derived, sldfile.Drawing: project.Shown,
	}[details.Kind]
	for _, path := range details.References {
		reference := directReference{FileName: loaded.FileNameOf(path), Status: loaded.StatusOf(path), Relation: relation}
		if reference.Status == design.Found {
			reference.FilePath = &path
		}
		out.References = append(out.References, reference)
	}
	return out, nil
}
