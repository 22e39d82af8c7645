package sldfile_test

import (
	"fmt"
	"log"

	"deskhand/sldfile"
)

func Example() {
	file, err := sldfile.Open("../examples/sheave-block/SB-111.SLDPRT")
	if err != nil {
		log.Panic(err)
	}
	defer file.Close()

	year, _ := file.Version().Year()
	fmt.Println(file.Kind(), "saved with", year)
	configurations, err := file.Configurations()
	if err != nil {
		log.Panic(err)
	}
	materials, err := file.Materials()
	if err != nil {
		log.Panic(err)
	}
	for _, c := range configurations {
		fmt.Println(c.Name, c.PartNumber("SB-111.SLDPRT"), materials[c.Name].Name)
	}
	// Output:
	// part saved with 2024
	// Default SB-111 POM
	// Steel SB-111-S AISI 304
}

func ExampleFile_Tree() {
	file, err := sldfile.Open("../examples/sheave-block/SB-110.SLDASM")
	if err != nil {
		log.Panic(err)
	}
	defer file.Close()

	tree, err := file.Tree()
	if err != nil {
		log.Panic(err)
	}
	for _, c := range tree.Root("Default").Components {
		fmt.Printf("%s is %s at z = %g m\n", c.Name, c.Model.File.Name(), c.Transform[14])
	}
	// Output:
	// SB-111-1 is SB-111.SLDPRT at z = 0 m
	// 608-2RS-1 is 608-2RS.SLDPRT at z = 0 m
	// 608-2RS-2 is 608-2RS.SLDPRT at z = 0.009 m
}

func ExampleFile_Tables() {
	file, err := sldfile.Open("../examples/sheave-block/SB-100.SLDDRW")
	if err != nil {
		log.Panic(err)
	}
	defer file.Close()

	tables, err := file.Tables()
	if err != nil {
		log.Panic(err)
	}
	for _, row := range tables[0].Rows[:3] {
		fmt.Printf("%q\n", row.Cells)
	}
	// Output:
	// ["ITEM NO." "PART NUMBER" "QTY."]
	// ["1" "SB-101" "2"]
	// ["2" "SB-111" "1"]
}
