package cli

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"

	"deskhand/internal/bridge/text"
	"deskhand/internal/bridge/verb"
)

// ExampleLine writes a verb's example as a command for a POSIX shell.
func ExampleLine(program *verb.Program, info verb.Info) string {
	given := map[string]json.RawMessage{}
	_ = json.Unmarshal([]byte(info.Example), &given) // verb.TypicalEffect reports a bad example
	words, flags := []string{program.Name, dashed(info.Name)}, []string{}
	inOrder := true
	for _, field := range append(info.Inputs(), verb.CommonFields()...) {
		value, ok := given[field.Name]
		delete(given, field.Name)
		flag := "--" + dashed(field.Name)
		switch {
		case !ok || field.Secret:
			inOrder = inOrder && !field.Positional
		case field.Type.Kind() == reflect.Bool:
			flags = append(flags, strings.TrimSuffix(flag+"="+string(value), "=true"))
		case field.Positional && inOrder:
			words = append(words, exampleWords(field, value)...)
		default:
			for _, word := range exampleWords(field, value) {
				flags = append(flags, flag, word)
			}
		}
	}
	return strings.Join(append(words, flags...), " ")
}

func exampleWords(field verb.Field, value json.RawMessage) []string {
	var words []string
	switch {
	case isWordList(field.Type):
		var items []json.RawMessage
		_ = json.Unmarshal(value, &items)
		for _, item := range items {
			words = append(words, plainWord(item))
		}
		if field.Commas {
			words = []string{strings.Join(words, ",")}
		}
	case field.Type.Kind() == reflect.Map:
		members, _ := text.Members(value)
		for _, member := range members {
			words = append(words, member.Name+"="+plainWord(member.Value))
		}
	default:
		words = []string{plainWord(value)}
	}
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \"'\\$`&|;<>(){}[]*?#~!") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return words
}

func plainWord(value json.RawMessage) string {
	var word string
	if json.Unmarshal(value, &word) == nil {
		return word
	}
	var compact bytes.Buffer
	_ = json.Compact(&compact, value)
	return compact.String()
}
