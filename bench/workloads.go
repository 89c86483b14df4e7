package main

// A workload is a suite in tests/ with a workspace in app/, and the targets that it is held to.
type workload struct {
	name   string
	files  func() map[string]string
	flags  []string
	stdout string // the right rewards
	rounds int

	maxRatio float64 // of the median times
	maxMB    float64 // of peak memory; 0 is no target
}

func workloads() []workload {
	return []workload{{
		name: "quick start, against an empty Go program",
		files: func() map[string]string {
			return map[string]string{
				"tests/checks.star": "file_exists('hello.txt')\nfile_contains('hello.txt', 'Hello, world!')\n",
				"app/hello.txt":     "Hello, world!\n",
			}
		},
		stdout: "reward: 1.0\n", rounds: 201, maxRatio: 3, maxMB: 25,
	}}
}
