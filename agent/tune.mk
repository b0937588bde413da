SERIES ?= $(addprefix $(LIGHTLOOP_DATA)/series/,monthly-sunspots.csv nyc_taxi.csv \
	machine_temperature_system_failure.csv beijing_pm25.csv:pm2.5 santafe_laser.txt)

.PHONY: bench-tuning bench-series

bench-tuning: build ## Run the benchmarks with trained masks (about ten minutes)
	build/lightloop bench narma10 --tune full
	build/lightloop bench narma10 --tune full --tuning-rows 60000
	build/lightloop bench narma10-long --tune full
	build/lightloop bench narma10-long --tune full --twin rough
	build/lightloop bench santafe --tune full
	build/lightloop bench mackey-glass --tune full
	build/lightloop bench memory

bench-series: build ## Compare train with ReservoirPy, which PYTHON must be able to import, on the files in SERIES
	$(PYTHON) agent/internal/tune/compare.py build/lightloop $(SERIES)
