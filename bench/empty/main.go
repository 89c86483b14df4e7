// Empty is the Go program that does nothing, whose start-up is the benchmark's floor.
package main

func main() {}
