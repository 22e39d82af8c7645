// Command post sends its input to an address, and prints the answer. A bridge under Wine answers
// only a caller that Wine knows to be this user's.
package main

import (
	"io"
	"log"
	"net/http"
	"os"
)

func main() {
	response, err := http.Post(os.Args[1], "application/json", os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	_, _ = io.Copy(os.Stdout, response.Body)
	response.Body.Close()
}
