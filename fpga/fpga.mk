# Simulation, proof and synthesis of the Verilog. docs/verilog.md says what each shows.
.PHONY: simulator sim formal synth lint-rtl bitstream

DEBIAN += verilator g++ tcl python3
# Debian 12's Yosys is too old: it has no read_slang, and crashes in abc9.
CONDA += yosys=0.69

RTL := $(wildcard fpga/rtl/*.v fpga/rtl/*.vh)
HARNESS := $(wildcard fpga/sim/*)
VERILATOR := verilator -Wall --default-language 1364-2005 --top-module lightloop
RTL_TEST := go test -tags rtl -count 1 -timeout 30m

# $(call verilate,folder of Verilog,C++ optimisation) builds $@.
verilate = mkdir -p $(@D) && $(VERILATOR) --cc --exe --build -j 2 -O3 --x-initial unique --output-split 0 \
	-MAKEFLAGS '-s OPT_FAST=$2 OPT_GLOBAL=$2' --Mdir $(@D) -o $(@F) -I$1 $1/*.v $(abspath fpga/sim/main.cpp) && touch $@

simulator: build/sim/simulator ## Build the Verilog as a program, for LIGHTLOOP_RTL

build/sim/simulator: $(RTL) $(HARNESS)
	$(call verilate,fpga/rtl,-O1)

build/planted/simulator: $(RTL) $(HARNESS) fpga/faults.py
	python3 fpga/faults.py ties-round-down $(@D)/rtl
	$(call verilate,$(@D)/rtl,-O0)

# The two Go packages run side by side. Every test of the first is about the cores; of the second, only one.
sim: build/sim/simulator build/planted/simulator ## Compare the Verilog with the twin, and count its clocks
	export LIGHTLOOP_RTL=$(abspath $<); \
		$(RTL_TEST) -v ./host/internal/bench -run OnTheVerilog > build/sim/narma10.txt & \
		$(RTL_TEST) -v ./agent/internal/board/rtl | grep -v '^=== ' || failed=1; \
		wait $$! || failed=1; cat build/sim/narma10.txt; test -z "$${failed-}"
	@echo 'With a planted fault, the comparison must fail:'
	! LIGHTLOOP_RTL=$(abspath build/planted/simulator) $(RTL_TEST) ./agent/internal/board/rtl -run EqualsTheTwin/table > build/planted/test.txt
	grep 'replies differ' build/planted/test.txt

formal: ## Prove the bus rules, and that no sample is lost or doubled
	python3 -B fpga/prove.py build/formal

synth: ## Estimate the fabric's size and logic delay with Yosys
	mkdir -p build/synth
	python3 -B -m doctest fpga/synth/report.py
	yosys -q -l build/synth/log.txt -s fpga/synth/xc7.ys
	python3 fpga/synth/report.py build/synth

lint-rtl: ## Lint the Verilog, and check the Vivado scripts against it
	$(VERILATOR) --lint-only -Ifpga/rtl fpga/rtl/*.v
	tclsh bitstream/check/check.tcl

bitstream: build/bitstream/lightloop.bit ## Build the Zedboard's bitstream and .xsa (needs Vivado)

build/bitstream/lightloop.bit: $(RTL) $(wildcard bitstream/*.tcl bitstream/*.xdc)
	@command -v vivado > /dev/null || { echo 'vivado is not on PATH: source its settings64.sh first' >&2; exit 1; }
	mkdir -p $(@D)
	cd $(@D) && vivado -mode batch -nojournal -source $(abspath bitstream/build.tcl) -tclargs .
