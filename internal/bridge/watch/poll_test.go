package watch_test

import (
	"context"
	"errors"
	"image"
	"image/color"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	. "deskhand/e2e/harness"
	"deskhand/internal/bridge/ab"
	"deskhand/internal/bridge/watch"
)

func TestAPolledViewSendsOnlyChanges(t *testing.T) {
	shades := []uint8{0, 0, 200}
	source := watch.Poll(time.Nanosecond, func(context.Context) (image.Image, error) {
		if len(shades) == 0 {
			return nil, errors.New("the window has closed")
		}
		picture := image.NewGray(image.Rect(0, 0, 1, 1))
		picture.Set(0, 0, color.Gray{Y: shades[0]})
		shades = shades[1:]
		return picture, nil
	})
	var server watch.Server
	view, err := server.Watch(t.Context(), ab.New("probe"), watch.Subject{Title: "A\nwindow", Source: source}, watch.Options{})
	if err != nil {
		t.Fatal(err)
	}
	response, err := http.Get(*view.URL + "pictures")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	events, _ := io.ReadAll(response.Body)
	Contains(t, string(events), `data: "A\nwindow"`, "the window has closed")
	Equal(t, "pictures", strings.Count(string(events), "data:image/jpeg;base64,"), 2)
	server.End("A\nwindow")
	Await(t, "the server holds nothing", func() bool { return !server.Holds() })
}
