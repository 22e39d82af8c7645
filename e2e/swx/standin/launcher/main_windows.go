// Command launcher stands in for the 3DEXPERIENCE launcher. As CATSTART.exe it starts
// SWXDesktopLauncher.exe, and as that it writes the logs and starts SLDWORKS.exe, all from its own
// folder. Each launch stalls if it can take away a file named stall there.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/windows"
	"golang.org/x/text/encoding/unicode"
)

func main() {
	self, err := os.Executable()
	check(err)
	dir := filepath.Dir(self)
	if strings.EqualFold(filepath.Base(self), "CATSTART.exe") {
		check(exec.Command(filepath.Join(dir, "SWXDesktopLauncher.exe")).Run())
		return
	}
	logs := filepath.Join(os.Getenv("APPDATA"), "DassaultSystemes", "SWXDesktopLauncher")
	check(os.MkdirAll(logs, 0o700))
	file, err := os.Create(filepath.Join(logs, fmt.Sprintf("%s_%d.log", time.Now().Format("20060102150405"), os.Getpid())))
	check(err)
	text := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Writer(file)
	write := func(line string) {
		_, err := fmt.Fprintf(text, "%s [%d] info %s\r\n", time.Now().Format(time.TimeOnly), windows.GetCurrentThreadId(), line)
		check(err)
	}
	write("SecurityContext:")
	if os.Remove(filepath.Join(dir, "stall")) == nil {
		windows.SleepEx(windows.INFINITE, false)
	}
	write("Run Begin")
	// The real one leaves after a few seconds. This one stays, so that no test depends on catching it.
	_ = exec.Command(filepath.Join(dir, "SLDWORKS.exe"), filepath.Join(dir, "world"), "windows").Run()
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
