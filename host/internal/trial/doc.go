// Package trial puts the built programs through long or rough use: kills, limits under a memory
// cap, a soak, and the speed of every command. It holds only tests and benchmarks, for Linux,
// behind the build tag trial.
package trial
