package watch

import (
	"context"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"time"

	"deskhand/internal/bridge/peer"
)

//go:embed page/index.html page/view.js page/view.css
var page embed.FS

type connKey struct{}

func (s *Server) newHTTPServer() *http.Server {
	routes := http.NewServeMux()
	file := func(name string) http.HandlerFunc {
		return s.admit(func(w http.ResponseWriter, r *http.Request, _ *view) { http.ServeFileFS(w, r, page, "page/"+name) })
	}
	routes.Handle("GET /{token}/{$}", file("index.html"))
	routes.Handle("GET /{token}/view.js", file("view.js"))
	routes.Handle("GET /{token}/view.css", file("view.css"))
	routes.Handle("GET /{token}/pictures", s.admit(stream))
	return &http.Server{
		Handler: routes, ReadHeaderTimeout: 10 * time.Second,
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			return context.WithValue(ctx, connKey{}, conn)
		},
	}
}

// admit also asks whose connection it is, since other users can read the address in a browser's command line.
func (s *Server) admit(serve func(http.ResponseWriter, *http.Request, *view)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		conn, _ := r.Context().Value(connKey{}).(net.Conn)
		v := s.find(r.PathValue("token"))
		if v == nil || r.Host != conn.LocalAddr().String() || peer.CheckTCP(conn) != nil {
			http.Error(w, "There is no such view, or it has ended.", http.StatusNotFound)
			return
		}
		w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("Cache-Control", "no-store")
		serve(w, r, v)
	}
}

// stream sends the server-sent events title, picture (a data: address) and end, each with a JSON string.
func stream(w http.ResponseWriter, r *http.Request, v *view) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(v.life, cancel)()
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(event, content string) {
		quoted, _ := json.Marshal(content) // any string can be
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event, quoted)
		_ = http.NewResponseController(w).Flush() // a viewer who has left ends ctx
	}
	send("title", v.Title)
	err := v.Source(ctx, func(picture []byte) {
		if ctx.Err() == nil {
			send("picture", "data:"+http.DetectContentType(picture)+";base64,"+base64.StdEncoding.EncodeToString(picture))
		}
	})
	if err != nil && ctx.Err() == nil {
		send("end", "The view has ended: "+err.Error()+".")
	} else {
		send("end", "The view has ended.")
	}
}
