package sldworks

// Exit asks SOLIDWORKS to quit. It may decline without a word, and it asks nothing about unsaved work.
func (a App) Exit() { a.call("ISldWorks.ExitApp") }
