package com

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"testing"

	"golang.org/x/sys/windows"
)

func TestAcrossProcesses(t *testing.T) {
	if err := EnterApartment(); err != nil {
		t.Fatal(err)
	}
	if name := os.Getenv("MIRROR_NAME"); name != "" {
		class, _ := windows.GenerateGUID()
		fmt.Println(Publish(mirror{new(int32)}, name, class))
		Pump()
	}

	name := fmt.Sprint("Mirror_", os.Getpid())
	if _, err := Attach(name); !errors.Is(err, ErrNotRunning) {
		t.Fatalf("attached to nothing: %v", err)
	}
	server := exec.Command(os.Args[0], "-test.run", t.Name())
	server.Env = append(os.Environ(), "MIRROR_NAME="+name)
	out, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	stop := func() { _ = server.Process.Kill(); _ = server.Wait() }
	defer stop()
	if line, _ := bufio.NewReader(out).ReadString('\n'); line != "<nil>\n" {
		t.Fatalf("the server said %q", line)
	}
	if names, err := RunningNames(); !slices.Contains(names, name) {
		t.Fatalf("running objects: %v, %v", names, err)
	}
	m, err := Attach(name)
	if err != nil {
		t.Fatal(err)
	}
	defer m.Release()
	exercise(t, m)

	stop()
	if _, err := m.Invoke(Get, "Held"); !Died(err) {
		t.Errorf("after the server was killed: %v", err)
	}
}
