#!/usr/bin/env bats
# weir-layers. The profile does 100 ops and 10 bytes a cycle.
load ../helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    echo '{"name":"mine","clock_mhz":1000,"cores":1,"macs_per_cycle":50,"estimates":false,
        "tiers":[{"name":"SRAM","gbps":99},{"name":"DRAM","gbps":10}]}' >hw.json
}

# Bounds: layer 0 max(90, 20) in 100 cycles; layer 1 max(10, 150) in 200. 100 cycles are in neither.
two_layers() {
    header '"total_cycles":400'
    event KERNEL 0 0 100 '"layer":0,"name":"conv"'
    event DMA_READ 0 0 20 '"layer":0,"bytes":200'
    event MAC_COMPUTE 0 10 90 '"layer":0,"ops":9000'
    event DMA_READ 0 20 50 '"layer":0,"bytes":7777,"tier":"SRAM"'
    event DMA_READ 0 150 150 '"layer":1,"bytes":1500'
    event MAC_COMPUTE 0 340 10 '"layer":1,"ops":1000'
}

@test "each layer has its time, use and bound, and the run's bound is their sum" {
    two_layers >trace
    run -0 weir-layers --hw hw.json -j trace
    holds '.basis == "measured" and (.payload | .by == "layer" and .bound_cycles == 240
        and .whole_bound_cycles == 170 and [.layers[] | [.name, .elapsed_cycles, .ops, .bytes,
            .compute_utilisation, .memory_utilisation, .bound_by, .bound_cycles]]
        == [["layer 1", 200, 1000, 1500, 0.05, 0.75, "memory", 150],
            ["conv", 100, 9000, 200, 0.9, 0.2, "compute", 90]])'
    contains "$output" "layer 1 takes 50% of"
    same_however_it_arrives trace weir-layers --hw hw.json
    run -0 weir-layers --hw hw.json -j --in-order --top 1 trace
    holds '.payload | [.layers[].name] == ["conv"] and .layer_count == 2'
}

@test "--what-if gives the new bound and an estimate, as modelled" {
    two_layers >trace
    run -0 weir-layers --hw hw.json -j --what-if bandwidth=3x --what-if 'array=10x50, bandwidth=20' \
        --what-if clock=500 --what-if array=25 trace
    # 100 + 200 x 50/150 + 100; 100 x 10/90 + 200 x 75/150 + 100; 100 x 180/90 + 200 + 100, twice.
    holds '.basis == "modelled" and (.payload | .bound_cycles == 240
        and [.what_if[] | [.bound_cycles, .estimated_cycles]] == [[140, 267], [85, 211], [330, 500], [330, 500]]
        and .what_if[2].speedup == 0.8 and [.layers[].what_if_bound_cycles] == [50, 90])'
}

@test "weir --what-if runs layers alone" {
    two_layers >trace
    [ "$(weir --hw hw.json --what-if bandwidth=3x --what-if clock=2x trace)" = \
        "$(weir-layers --hw hw.json -s --what-if bandwidth=3x --what-if clock=2x trace)" ]
}

@test "a faulty --what-if is a usage error, and one with no peaks says what it needs" {
    for change in '' bandwidth bandwidth=0 bandwidth=-1x speed=2x clock=2x2 array=2xx clock=1,clock=2; do
        run -2 weir-layers --what-if "$change" <(two_layers)
        contains "$output" "bandwidth=2x,clock=500"
    done
    run -0 weir-layers --hw unknown -s --what-if array=2x <(two_layers)
    contains "$output" "no data: --what-if needs"
    run -0 weir-layers --hw unknown -j <(two_layers)
    holds '(.summary | test("pass --hw")) and .payload.bound_cycles == null
        and .payload.layers[0].bytes == 1500'
}

@test "a layer that comes back does not own the time of those between" {
    for start in 0 100; do
        event MAC_COMPUTE 0 "$start" 10 '"layer":0,"ops":1'
        event MAC_COMPUTE 0 $((start + 20)) 10 '"layer":0,"ops":1'
        event MAC_COMPUTE 0 $((start + 40)) 7 '"layer":1,"ops":1'
    done >trace
    run -0 weir-layers --hw hw.json -j trace
    holds '[.payload.layers[].elapsed_cycles] == [60, 14]'
}

@test "phases that overlap in turn on two cores each get a row, and nesting past the limit a note" {
    phases() { # COUNT START DURATION, as jq of each number
        seq "$1" | jq -c "{core_id: (. % 2), start_cycle: ($2), name: \"p\(.)\"} as \$both
            | \$both + {event_type: \"PHASE\", duration: ($3)}, \$both + {event_type: \"MAC_COMPUTE\", duration: 1, ops: 1}"
    }
    run -0 weir-layers --hw hw.json -j --top 0 <(phases 3000 '10 * .' 15)
    holds '.payload.layers | length == 3000 and all(.ops == 1) and (map(.elapsed_cycles) | unique == [10, 15])'
    holds 'all(.notes[]; test("nested") | not)'
    run -0 weir-layers --hw hw.json -j --top 0 <(phases 1026 . '5000 - 2 * .')
    holds '(.payload.layers | length == 1024) and any(.notes[]; test("2 phases nested more than 1,024 deep"))'
}

@test "without layers the innermost phase makes the row, and without phases the name" {
    {
        event MAC_COMPUTE 0 0 5 '"ops":1,"name":"early"'
        event PHASE 0 10 100 '"name":"step"'
        event MAC_COMPUTE 0 10 10 '"ops":2,"name":"add"'
        event MAC_COMPUTE 0 30 70 '"ops":4,"name":"gemm"' # as long as its phase, and before it
        event PHASE 0 30 70 '"name":"attention"'
        event MAC_COMPUTE 0 100 5 '"ops":8,"name":"add"'
    } >trace
    run -0 weir-layers --hw hw.json -j trace
    holds '(.payload | .by == "phase" and [.layers[] | [.name, .elapsed_cycles, .ops]]
        == [["attention", 70, 4], ["step", 30, 10]]) and any(.notes[]; test("no row: 5 cycles"))'
    same_however_it_arrives trace weir-layers --hw hw.json
    by_name='[.payload.layers[] | [.name, .elapsed_cycles, .ops]] == [["gemm", 70, 4], ["add", 15, 10], ["early", 5, 1]]'
    run -0 weir-layers --hw hw.json -j --by name trace
    holds "$by_name"
    run -0 weir-layers --hw hw.json -j <(grep -v PHASE trace)
    holds "$by_name"
    run -0 weir-layers -s --by layer trace
    contains "$output" "no data: no work has a layer"
}

@test "rows that overlap, or beat the profile's peak, are said to" {
    run -0 weir-layers --hw hw.json -j <(event MAC_COMPUTE 0 0 50 '"layer":0,"ops":9000,"bytes":1')
    holds 'any(.notes[]; test("faster than the peaks of mine")) and .opportunities == null'
    run -0 weir-layers --hw hw.json -j <(event MAC_COMPUTE 0 0 50 '"layer":0,"ops":9' &&
        event DMA_READ 0 0 50 '"layer":1,"bytes":9')
    holds 'any(.notes[]; test("overlap in time"))'
}

@test "offers name the layer, stop at its other peak, and need a profile that someone chose" {
    { two_layers && event MAC_COMPUTE 0 350 50 '"layer":2,"ops":500,"bytes":10'; } >trace
    run -0 weir-layers --hw hw.json -j trace
    holds '[.opportunities[] | [.cause, .cycles, (.title | capture("in (?<name>[^,]*)").name)]]
        == [["compute", 80, "conv"], ["memory", 190, "layer 1"]]'
    run -0 weir-layers --hw hw.json -j <(grep -v SRAM trace)
    holds '.opportunities[2] | .cause == "stall" and .cycles == 45 and (.title | endswith("layer 2"))'
    run -0 weir-layers -j trace
    holds '.opportunities == null and .account == null'
}

@test "a layer that waits for its transfers is one finding, which names it" {
    {
        event DMA_READ 0 0 100 '"layer":4,"bytes":900'
        event MAC_COMPUTE 0 0 40 '"layer":4,"ops":3000'
    } >trace
    run -0 weir-verdict <(weir --json --hw hw.json trace)
    holds '.payload | .limit == "memory" and [.findings[] | [.title, .cycles]]
        == [["move fewer bytes in layer 4, or add bandwidth", 70]]'
}
