# So that one core of the board keeps up with a microphone.
EAR_BUDGET := 200000000

.PHONY: bench-classes bench-digits bench-sequences bench-ear count-ear

bench-classes: bench-digits bench-sequences bench-ear ## Measure the figures of docs/classification.md

bench-digits: build
	build/lightloop bench digits-official --data $(LIGHTLOOP_DATA)/fsdd
	build/lightloop bench digits --data $(LIGHTLOOP_DATA)/fsdd
	build/lightloop bench digits-speakers --data $(LIGHTLOOP_DATA)/fsdd
	build/lightloop bench digits --design paper --data $(LIGHTLOOP_DATA)/fsdd

bench-sequences: export LIGHTLOOP_HOME := build/classes
bench-sequences: build
	@for set in JapaneseVowels BasicMotions GunPoint; do \
		for seed in {1..10}; do \
			build/lightloop train $(LIGHTLOOP_DATA)/classes/$${set}_TRAIN.ts --name $$set --force --twin lab --seed $$seed > /dev/null; \
			build/lightloop evaluate $$set $(LIGHTLOOP_DATA)/classes/$${set}_TEST.ts --twin lab --json; \
		done 2> build/classes.log | awk -v set=$$set ' \
			/"accuracy":/ { loop += $$2; if (!runs++ || $$2 + 0 < worst) worst = $$2 + 0 } \
			/"accuracy_without_reservoir":/ { plain += $$2 } \
			END { if (runs) printf "%s, %d masks: %.2f%%, at worst %.2f%%; %.2f%% without the reservoir\n", set, runs, 100 * loop / runs, 100 * worst, 100 * plain / runs }' \
		|| { tail -n 1 build/classes.log; exit 1; }; \
	done

bench-ear: build
	time LIGHTLOOP_HOME=build/classes build/lightloop train $(LIGHTLOOP_DATA)/fsdd --name digits --force --twin lab
	go test ./agent/internal/classify -run '^$$' -bench Label -cpu 1

bench-arm: count-ear
count-ear: build/count.so ## Count the ARM instructions from a second of sound to its label
	agent/count/benchmark ./agent/internal/classify Label 1 | awk '{ print } NR == 1 { over = $$2 > $(EAR_BUDGET) } END { exit over }'
