// A plugin for QEMU 7 and 8 that counts the instructions that a Go program executes, by function.
//
// The twin stands for the fabric, so its work is counted apart. It shares kernels and library
// functions with the agent: those are charged to whichever last ran on that thread.
// The runtime's own work (scheduling, allocation, collection) is always charged to the agent, except
// for its monitor thread, which wakes by the wall clock and so would measure only QEMU's slowness.
//
// The readout's solves are counted apart in the same way, since their number does not follow the rows.
//
// At exit it logs a line for each translated block: instructions for the agent, for the twin and for
// solves, and the function.
#include <inttypes.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// From QEMU's plugin interface, whose header Debian does not package.
struct qemu_plugin_tb;
struct qemu_plugin_insn;
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(uint64_t, struct qemu_plugin_tb *));
void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_plugin_tb *, void (*)(unsigned, void *), int flags, void *);
void qemu_plugin_register_atexit_cb(uint64_t id, void (*)(uint64_t, void *), void *);
size_t qemu_plugin_tb_n_insns(const struct qemu_plugin_tb *);
struct qemu_plugin_insn *qemu_plugin_tb_get_insn(const struct qemu_plugin_tb *, size_t index);
const char *qemu_plugin_insn_symbol(const struct qemu_plugin_insn *);
void qemu_plugin_outs(const char *);
int qemu_plugin_version = 1;

enum owner { AGENT, TWIN, SOLVE, CALLER, RUNTIME, MONITOR };

struct block {
	const char *function;
	enum owner owner;
	uint64_t length;
	uint64_t runs[CALLER]; // for each owner; ./run lets only one thread run Go code at a time
	struct block *next;
};

static _Atomic(struct block *) blocks;
static _Thread_local enum owner running = AGENT;

static bool starts(const char *text, const char *prefix) { return strncmp(text, prefix, strlen(prefix)) == 0; }

// helper tells the runtime's functions that only stand in for an operator, such as copy or min.
static bool helper(const char *name) {
	return starts(name, "runtime.mem") || starts(name, "runtime.duff") || starts(name, "runtime.fmin") ||
		starts(name, "runtime.fmax");
}

static enum owner owner_of(const char *function) {
	if (strcmp(function, "runtime.sysmon") == 0) return MONITOR;
	// Naming the longest kernels puts a thread right soon after another goroutine has had a turn.
	if (strstr(function, "/board/twin") || strstr(function, "/kernel.Digitise")) return TWIN;
	if (strstr(function, "/readout.(*Moments).") || strstr(function, "/kernel.(*product).")) return SOLVE;
	if (strstr(function, "/internal/kernel.") || helper(function)) return CALLER;
	if (strstr(function, "/lightloop/")) return AGENT;
	return starts(function, "runtime.") ? RUNTIME : CALLER;
}

static void executed(unsigned cpu, void *data) {
	struct block *b = data;
	if (b->owner < CALLER || b->owner == MONITOR) running = b->owner;
	if (running == MONITOR) return;
	b->runs[b->owner == RUNTIME ? AGENT : running]++;
}

static void translated(uint64_t id, struct qemu_plugin_tb *tb) {
	struct block *b = calloc(1, sizeof *b);
	const char *function = qemu_plugin_insn_symbol(qemu_plugin_tb_get_insn(tb, 0));
	b->function = function ? function : "unknown";
	b->owner = owner_of(b->function);
	b->length = qemu_plugin_tb_n_insns(tb);
	b->next = atomic_exchange(&blocks, b);
	qemu_plugin_register_vcpu_tb_exec_cb(tb, executed, 0, b);
}

static void report(uint64_t id, void *unused) {
	for (struct block *b = blocks; b; b = b->next) {
		char line[256];
		snprintf(line, sizeof line, "%" PRIu64 " %" PRIu64 " %" PRIu64 " %.180s\n",
			b->runs[AGENT] * b->length, b->runs[TWIN] * b->length, b->runs[SOLVE] * b->length, b->function);
		qemu_plugin_outs(line);
	}
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
	qemu_plugin_register_vcpu_tb_trans_cb(id, translated);
	qemu_plugin_register_atexit_cb(id, report, NULL);
	return 0;
}
