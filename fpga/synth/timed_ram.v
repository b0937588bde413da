// For timing only. Yosys has no delays for RAM64M, but has for RAM64X1D, which is the same LUT.
module RAM64M (
    output DOA, DOB, DOC, DOD,
    input [5:0] ADDRA, ADDRB, ADDRC, ADDRD,
    input DIA, DIB, DIC, DID, WCLK, WE
);
  parameter INIT_A = 0, INIT_B = 0, INIT_C = 0, INIT_D = 0, IS_WCLK_INVERTED = 0;

  wire [23:0] at = {ADDRD, ADDRC, ADDRB, ADDRA};
  wire [3:0] in = {DID, DIC, DIB, DIA};
  wire [3:0] out;
  assign {DOD, DOC, DOB, DOA} = out;

  genvar i;
  for (i = 0; i < 4; i = i + 1)
    RAM64X1D lut (
        .WCLK(WCLK), .WE(WE), .D(in[i]), .DPO(out[i]),
        .A0(ADDRD[0]), .A1(ADDRD[1]), .A2(ADDRD[2]), .A3(ADDRD[3]), .A4(ADDRD[4]), .A5(ADDRD[5]),
        .DPRA0(at[6*i]), .DPRA1(at[6*i+1]), .DPRA2(at[6*i+2]),
        .DPRA3(at[6*i+3]), .DPRA4(at[6*i+4]), .DPRA5(at[6*i+5])
    );
endmodule
