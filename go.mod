module deskhand

go 1.26
