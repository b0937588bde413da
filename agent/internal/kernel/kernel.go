// Package kernel holds the loops in which the agent spends its time.
//
// Each is a plain Go loop that starts where its vector form stopped:
//
//	for i := joinVector(beats, low, high); i < len(beats); i++ { ... }
//
// A vector form does as much as suits it and says how much, which is nothing on a processor without one.
// The programs under gen write those forms. Integer kernels and Mask give the same bits everywhere;
// float64 ones may differ in their rounding. Shapes are the caller's to check: a slice that is too
// short panics before any assembly sees it.
package kernel

//go:generate go run -C gen ./amd64 -out ../vector_amd64.s
//go:generate go run -C gen ./arm arm/arm.tmpl ../vector_arm.s -triple=armv7a -mcpu=cortex-a9 -mattr=+neon
//go:generate go run -C gen ./arm arm/arm64.tmpl ../vector_arm64.s -triple=aarch64

// plain is the level without vectors. The levels above it depend on the architecture.
const plain = 0

// level is the widest vector unit in use. The assembly reads it, and tests lower it.
var level = widest()
