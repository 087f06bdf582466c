module example.com/tempter

go 1.26.8
