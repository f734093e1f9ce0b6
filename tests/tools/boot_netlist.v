// Clocks the iCEBreaker's netlist, and writes its pins in the order that rig.py uses.
module bench #(parameter CLOCKS = 0);
    reg clock = 0;
    wire [5:0] colours;
    wire hsync, vsync, video, sync, speaker, led, tx;
    tri1 [3:0] rows;
    tri1 [5:0] columns;
    tri1 rx, button;

    studio2 board (
        .clk12_0__io(clock), .button_0__io(button), .led_g_0__io(led),
        .uart_0__rx__io(rx), .uart_0__tx__io(tx), .speaker_0__io(speaker),
        .keypad_0__rows__io(rows), .keypad_0__columns__io(columns),
        .composite_0__video__io(video), .composite_0__sync__io(sync),
        .vga_0__colours__io(colours), .vga_0__hsync__io(hsync), .vga_0__vsync__io(vsync)
    );

    integer file;
    initial begin
        file = $fopen("pins", "w");
        repeat (CLOCKS) begin
            #20 $fdisplay(file, "%h", {~rows, tx, ~led, speaker, sync, video, vsync, hsync,
                                       |colours != &colours, colours[0]});
            clock = 1;
            #20 clock = 0;
        end
        $fclose(file);
        $finish;
    end
endmodule

module bench_pll #(parameter FEEDBACK_PATH = "", DIVR = 0, DIVF = 0, DIVQ = 0, FILTER_RANGE = 0) (
    input PACKAGEPIN, RESETB, BYPASS,
    output PLLOUTGLOBAL, LOCK
);
    assign PLLOUTGLOBAL = PACKAGEPIN, LOCK = 1;
endmodule
