#!/usr/bin/env bats
load ../helpers

# Under pccx-reference: 65,536 GOPS over 16 GB/s puts the ridge at 4,096 ops a byte.
measured() {
    header '"hw":"pccx-reference","total_cycles":1000'
    event MAC_COMPUTE 0 0 100 '"ops":60000,"bytes":100,"name":"gemm"'
    event MAC_COMPUTE 1 0 300 '"ops":30000,"bytes":300,"name":"softmax"'
    event DMA_READ 0 100 50 '"bytes":500'
    event KERNEL 0 0 1000 '"ops":999999,"bytes":999999'
}

@test "measured ops and bytes give the point, and markers are no work" {
    # 90,000 ops / 900 bytes = 100; 90,000 ops in 1 us = 90 GOPS.
    run -0 weir-roofline -j <(measured)
    holds '.basis == "measured" and .summary == "AI 100.00 ops/byte · 90.0 GOPS (0% of peak) · memory-bound"'
    holds '.payload | .ops == 90000 and .bytes == 900 and .mac_cycles == 400 and .total_cycles == 1000'
    holds '.payload | .peak_gops == 65536 and .peak_bw_gbps == 16 and .ridge_ai == 4096'
    holds '.payload | .arithmetic_intensity == 100 and (.achieved_gops | near(90)) and .compute_bound == false'
}

@test "each name has its own point, longest first, cut to --top" {
    # softmax: 30,000 / 300 = 100, in 300 ns. gemm: 60,000 / 100 = 600, in 100 ns.
    run -0 weir-roofline -j <(measured)
    holds '.payload.kernels | map([.name, .arithmetic_intensity, (.achieved_gops | round)]) ==
           [["softmax", 100, 100], ["gemm", 600, 600]]'
    run -0 weir-roofline -j --top 1 <(measured)
    holds '.payload | (.kernels | length) == 1 and .kernel_count == 2'
}

@test "the ridge itself is compute-bound" {
    run -0 weir-roofline -j <(event MAC_COMPUTE 0 0 9 '"ops":4096,"bytes":1')
    holds '.payload.compute_bound == true'
    run -0 weir-roofline -j <(event MAC_COMPUTE 0 0 9 '"ops":4095,"bytes":1')
    holds '.payload.compute_bound == false'
}

@test "durations stand in for missing ops and bytes, as an estimate" {
    # 10 cycles x 2 x 1024 = 20,480 ops; 40 cycles x 16 = 640 bytes; 32 ops a byte.
    run -0 weir-roofline -j <(event MAC_COMPUTE 0 0 10 && event DMA_WRITE 0 10 40)
    holds '.basis == "estimated" and (.payload | .ops == 20480 and .bytes == 640 and .arithmetic_intensity == 32)'
}

@test "with no traffic there is no intensity, and copies from the host are none" {
    run -0 weir-roofline -j <(event MAC_COMPUTE 0 0 10 '"ops":5' && event DMA_READ 0 0 9 '"bytes":7,"tier":"host"')
    holds '.status == "ok" and (.payload | .arithmetic_intensity == null and .compute_bound == null)'
}

@test "a GPU's kernels are never estimated" {
    run -0 weir-roofline -j --hw h100-sxm <(header '"time_unit":"ns"' && event MAC_COMPUTE 0 0 10)
    holds '.status == "no_data" and .payload == {}'
}

@test "sums pass 2^64 to the last digit" {
    # 3 x (2^63 - 1)
    run -0 weir-roofline -j <(for core in 0 1 4294967295; do
        event MAC_COMPUTE "$core" 0 4611686018427387904 '"ops":9223372036854775807,"bytes":1'
    done)
    contains "$output" '"ops":27670116110564327421,'
}

@test "the same however it arrives" {
    measured >trace
    same_however_it_arrives trace weir-roofline
}

@test "a kernel's time includes its transfers, so it stays under its roof" {
    echo '{"macs_per_cycle":100,"cores":1,"tiers":[{"name":"DDR","bytes_per_cycle":1}]}' >hw.json
    {
        header '"clock_mhz":1000'
        event DMA_READ 0 0 90 '"bytes":90,"name":"fc"' && event MAC_COMPUTE 0 90 10 '"ops":180,"name":"fc"'
    } >trace
    run -0 weir-roofline --json --hw hw.json trace
    holds '.payload.kernels[0] | .achieved_gops == 1.8 and .total_cycles == 100'
}

@test "work is held to the peak of its own type, and work with no time has no rate" {
    echo '{"peak_gops":{"bf16":1000,"fp64":10},"tiers":[{"name":"HBM","gbps":10}]}' >hw.json
    {
        header '"time_unit":"ns"'
        event MAC_COMPUTE 0 0 90 '"ops":800,"bytes":100,"name":"solve","precision":"fp64"'
        event MAC_COMPUTE 0 90 10 '"ops":80,"bytes":10,"name":"gemm","precision":"bf16"'
    } >trace
    run -0 weir-roofline --json --hw hw.json trace
    holds '.payload | .precision == "fp64" and .compute_bound and (.kernels | map([.peak_gops, .compute_bound])) == [[10, true], [1000, false]]'
    run -0 weir-roofline --json <(header '"time_unit":"ns","timeline":false' && event API_CALL 0 0 99 && event MAC_COMPUTE 0 0 0 '"ops":8')
    holds '.payload.achieved_gops == null'
}

@test "work from long before the first shapes counts as not covered" {
    awk 'BEGIN { for (i = 0; i < 3000; i++)
        printf "{\"event_type\":\"MAC_COMPUTE\",\"start_cycle\":%d,\"duration\":1}\n", i }' >trace
    event MAC_COMPUTE 0 3000 1000 '"shapes":"bf16[1]","bytes":30,"ops":60000' >>trace
    weir-sort --to packed trace >blocks
    for analyzer in roofline roofline-hier ai-trend; do
        for file in trace blocks; do
            run -0 "weir-$analyzer" --json "$file"
            holds '.payload.covered_share == 0.25'
        done
    done
}

@test "ops from shapes are over the covered work alone, and raise no flag" {
    {
        header '"time_unit":"ns","source":"kineto","hw":"h100-sxm"'
        for n in $(seq 0 199); do
            event MAC_COMPUTE 0 $((n * 100)) 30 "\"shapes\":\"bf16[1]\",\"bytes\":30$( ((n >= 100)) || echo ',"ops":60000,"precision":"bf16"')"
        done
        event MAC_COMPUTE 0 20000 1000 && event COMM 0 21000 1000 '"bytes":999999'
    } >trace
    run -0 weir-roofline --json trace
    holds '.payload | [.ops, .bytes, .achieved_gops, .covered_share] == [6000000, 6000, 1000, 0.75]'
    for analyzer in roofline roofline-hier ai-trend; do
        run -0 "weir-$analyzer" --json trace
        holds '.flag == null and (.summary | test("cover 75%"))'
    done
    for analyzer in phase-classifier flash-attention-tile; do
        run -0 "weir-$analyzer" --json trace
        holds '.status == "no_data"'
    done
    run -0 weir-roofline --json <(head -n 1 trace && event MAC_COMPUTE 0 0 9)
    holds '.status == "no_data" and (.summary | test("record_shapes=True"))'
}

@test "a real PyTorch trace is answered, with the share that is covered" {
    need_traces
    run -0 weir --json --only roofline "$TRACES/kineto/bert_h100.json.gz"
    holds '.payload | .precision == "bf16" and .peak_gops == 989400 and (.covered_share | near((309437 - 2240) / 309437))'
}
