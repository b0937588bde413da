# Simulation, proof and synthesis of the Verilog. docs/verilog.md says what each shows.
.PHONY: simulator sim formal synth lint-rtl tools-fpga bitstream

RTL := $(wildcard fpga/rtl/*.v fpga/rtl/*.vh)
VERILATOR := verilator -Wall --default-language 1364-2005 --top-module lightloop

# $(call verilate,folder of Verilog,C++ optimisation) builds $@.
verilate = mkdir -p $(@D) && $(VERILATOR) --cc --exe --build -j 2 -O3 --x-initial unique --output-split 0 \
	-MAKEFLAGS '-s OPT_FAST=$2 OPT_GLOBAL=$2' --Mdir $(@D) -o $(@F) -I$1 $1/*.v $(abspath fpga/sim/main.cpp)

simulator: build/sim/simulator ## Build the Verilog as a program, for LIGHTLOOP_RTL

build/sim/simulator: $(RTL) $(wildcard fpga/sim/*)
	$(call verilate,fpga/rtl,-O1)
	touch $@

sim: build/sim/simulator ## Compare the Verilog with the twin, and count its clocks
	LIGHTLOOP_RTL=$(abspath $<) go test -tags rtl -count 1 -v ./agent/internal/board/rtl

lint-rtl: ## Lint the Verilog
	$(VERILATOR) --lint-only -Ifpga/rtl fpga/rtl/*.v
