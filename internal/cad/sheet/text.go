package sheet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"deskhand/sldfile"
)

// descent is how far the baseline is above the bottom of a text's cell, in ems.
const descent = 0.22

// letter is one character of a run.
type letter struct {
	// typed is the character itself, and shown is the form that is drawn. That is 0 if a neighbour's form stands for both.
	typed, shown rune
	advance      float64
	// font is nil for a blank.
	font     *Font
	backward bool
}

func (s *Sheet) addRun(run sldfile.Run, layer string) {
	style := Style{Layer: layer, Color: printed(run.Color), Width: 0.18}
	switch {
	case run.Size <= 0:
	case run.Symbol != "":
		s.addSymbol(run, style)
	default:
		s.addText(run, style)
	}
}

// addText keeps each phrase's stored place and width, so another font leaves the layout as it was.
func (s *Sheet) addText(run sldfile.Run, style Style) {
	size := 1000 * run.Size
	place := func(x, y float64) Point { return fromMetres(run.At).Add(Point{x, y * size}.Turned(run.Angle)) }
	letters, doubt := lettersOf(run)
	along := 0.0
	for len(letters) > 0 {
		phrase := letters[:phraseLength(letters)]
		t := textOf(phrase)
		t.Style, t.At, t.Angle, t.Size, t.Italic = style, place(along, descent), run.Angle, size, run.Italic
		if t.Font != nil {
			s.Texts = append(s.Texts, t)
		}
		along, letters = along+t.Length, letters[len(phrase):]
	}
	if run.Underlined && along > 0 {
		s.Paths = append(s.Paths, Path{Style: style, Points: []Point{place(0, descent/2), place(along, descent/2)}})
	}
	if doubt != "" {
		s.mark(boxAround(run), doubt)
	}
}

func boxAround(run sldfile.Run) Box {
	at, size := fromMetres(run.At), 1000*run.Size
	return Box{at.Sub(Point{size, size}.Scale(0.25)), at.Add(Point{size, size})}
}

// lettersOf gives a run's letters from left to right, and why they may not read as they should.
func lettersOf(run sldfile.Run) (letters []letter, doubt string) {
	typed := []rune(wordsOf(run))
	for i, shown := range joinArabic(typed) {
		l := letter{typed: typed[i], shown: shown}
		switch {
		case isBlank(l.typed):
			l.typed, l.shown = ' ', ' '
		case shown == 0:
			l.font = letters[i-1].font
		default:
			if l.font = fontFor(shown, run.Bold); l.font == nil {
				l.font, l.shown, doubt = regular(), '?', "no font here has all the characters of a text"
			}
		}
		if len(run.Advances) >= len(typed) {
			l.advance = 1000 * run.Advances[i]
		} else if l.shown != 0 {
			l.advance = 1000 * run.Size * cmp.Or(l.font, regular()).Measure(string(l.shown))
		}
		letters = append(letters, l)
	}
	switch {
	case slices.ContainsFunc(typed, needsShaping):
		doubt = "the letters of this script are not joined as they should be"
	case isPictorial(run.Face) && strings.TrimSpace(run.Text) != "":
		doubt = fmt.Sprintf("these letters stand for symbols of the font %+q", run.Face)
	}
	return leftToRight(letters, run.RightToLeft), doubt
}

func isBlank(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Cf, r)
}

func needsShaping(r rune) bool {
	const firstIndic, lastIndic = 0x0900, 0x0DFF
	return r >= firstIndic && (r <= lastIndic || unicode.In(r, unicode.Khmer, unicode.Myanmar, unicode.Tibetan))
}

// isPictorial knows the fonts that have symbols in the places of letters.
func isPictorial(face string) bool {
	face = strings.ToLower(face)
	return strings.Contains(face, "dings") || strings.Contains(face, "gdt")
}

// wordsOf gives a run's text. The font Symbol has Greek letters in the places of Latin ones.
func wordsOf(run sldfile.Run) string {
	if run.Face != "Symbol" {
		return run.Text
	}
	greek := []rune("αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ")
	return strings.Map(func(r rune) rune {
		if at := strings.IndexRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", r); at >= 0 {
			return greek[at]
		}
		return r
	}, run.Text)
}

// phraseLength counts the letters that have the first one's font and direction, with single blanks between. A blank stands alone.
func phraseLength(letters []letter) int {
	const longest = 200
	first, length := letters[0], 1
	for i := 1; first.font != nil && i < min(len(letters), longest) && i <= length+1; i++ {
		if l := letters[i]; l.font != nil {
			if l.backward != first.backward || l.font != first.font {
				break
			}
			length = i + 1
		}
	}
	return length
}

func textOf(phrase []letter) Text {
	t := Text{Font: phrase[0].font, Backward: phrase[0].backward}
	var typed, shown []rune
	for _, l := range phrase {
		if typed, t.Length = append(typed, l.typed), t.Length+l.advance; l.shown != 0 {
			shown = append(shown, l.shown)
		}
	}
	if t.Backward {
		slices.Reverse(typed)
	}
	t.Text, t.shown = string(typed), string(shown)
	return t
}
