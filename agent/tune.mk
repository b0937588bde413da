SANTAFE := --data $(or $(LIGHTLOOP_DATA),../shared/data)/series/santafe_laser.txt

.PHONY: bench-tuning bench-series

bench-tuning: build ## Run the benchmarks with trained masks (about half an hour)
	build/lightloop bench narma10 --tune full
	build/lightloop bench narma10 --tune full --tuning-rows 60000
	build/lightloop bench narma10-long --tune full
	build/lightloop bench narma10-long --tune full --twin rough
	build/lightloop bench santafe --tune full $(SANTAFE)
	build/lightloop bench mackey-glass --tune full
	build/lightloop bench memory

bench-series: build ## Compare train with ReservoirPy, which python3 must be able to import, on real series
	$(or $(PYTHON),python3) agent/internal/tune/compare.py build/lightloop $(or $(LIGHTLOOP_DATA),../shared/data)
