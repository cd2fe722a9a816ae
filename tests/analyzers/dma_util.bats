#!/usr/bin/env bats
load ../helpers

overlapping() {
    header '"total_cycles":100,"num_cores":4'
    event DMA_READ 0 0 40
    event DMA_READ 0 20 40
    event DMA_WRITE 0 50 30
    event DMA_READ 1 0 20
    event MAC_COMPUTE 1 20 80
    event MAC_COMPUTE 2 0 60
}

# busy DMA COMPUTE: that many of 100 cycles
busy() {
    header '"total_cycles":100'
    event DMA_READ 0 0 "$1"
    event MAC_COMPUTE 0 0 "$2"
}

@test "overlaps on a core count once, and idle cores count" {
    # Of 400: reads 60 + 20, writes 30, either 80 + 20, compute 80 + 60.
    run -0 weir-dma-util -j <(overlapping)
    holds '.payload == {read_share: 0.2, write_share: 0.075, dma_share: 0.25, mac_share: 0.35,
                        saturated: false, starved: false, busiest_port: null, busiest_port_share: null}'
    contains "$output" "DMA busy 25% of the whole trace's 100 cycles (read 20%, write 7.5%) · compute 35%"
}

@test "DMA-SATURATED from 80%" {
    run -0 weir-dma-util -j <(busy 80 5)
    holds '.flag == "DMA-SATURATED" and .severity == "amber" and .payload.saturated'
    run -0 weir-dma-util -j <(busy 79 5)
    holds '.flag == null'
    run -0 weir-dma-util -j --saturated 0.7 <(busy 79 5)
    holds '.flag == "DMA-SATURATED"'
}

@test "DMA-STARVED needs some DMA, and both shares under 30%" {
    run -0 weir-dma-util -j <(busy 29 29)
    holds '.flag == "DMA-STARVED" and .payload.starved'
    for pair in "30 29" "29 30" "0 29"; do
        run -0 weir-dma-util -j <(busy "${pair% *}" "${pair#* }")
        holds '.status == "ok" and .flag == null and .payload.starved == false'
    done
}

@test "no flag without an AXI bus, or on a timed stream of unnamed hardware" {
    run -0 weir-dma-util -j --hw a100-40gb <(busy 90 5)
    holds '.flag == null and .payload.saturated == false and .payload.dma_share == 0.9'
    run -0 weir-dma-util -j <(header '"time_unit":"ns"' && event DMA_READ 0 0 90)
    holds '.flag == null and .payload.dma_share == 1'
}

@test "what was not traced is null or no data" {
    run -0 weir-dma-util -j <(header '"total_cycles":100,"cores":[{"id":0,"traced":["DMA_READ"]}]' &&
        event DMA_READ 0 0 10)
    holds '.flag == null and (.payload | .read_share == 0.1 and .write_share == null and .mac_share == null)'
    run -0 weir-dma-util -j <(header '"cores":[{"id":0,"traced":["MAC_COMPUTE"]}]' && event MAC_COMPUTE 0 0 10)
    holds '.status == "no_data"'
    run -0 weir-dma-util -j <(event API_CALL 0 0 10)
    holds '.status == "no_data"'
}

@test "busy time may pass 2^64" {
    run -0 weir-dma-util -j <(for core in 0 1 2 3 4294967295; do event DMA_READ "$core" 0 4611686018427387904; done)
    holds '.payload.read_share == 1'
}

@test "the same however it arrives" {
    overlapping >trace
    same_however_it_arrives trace weir-dma-util
}

@test "a core with reads counts, though the header says that it traced none" {
    # 100 + 50 cycles of 2 x 100.
    run -0 weir-dma-util -j <(header '"cores":[{"id":1,"traced":["COMM"]}]' &&
        event DMA_READ 0 0 100 && event DMA_READ 1 0 50)
    holds '.payload | .read_share == 0.75 and .dma_share == 0.75'
}

@test "cores that take turns on one port saturate it, and are not starved" {
    for core in 0 1 2 3; do event DMA_READ "$core" $((core * 100)) 100 '"port":"HP0"'; done >shared
    run -0 weir-dma-util -j shared
    holds '.flag == "DMA-SATURATED" and (.summary | test("port HP0 is busy 100%")) and
        (.payload | .dma_share == 0.25 and .busiest_port_share == 1 and (.starved | not))'
    for core in 0 1 2 3; do event DMA_READ "$core" $((core * 100)) 100 "\"port\":\"HP$core\""; done >own
    run -0 weir-dma-util -j own
    holds '.flag == "DMA-STARVED" and .payload.busiest_port_share == 0.25'
}

@test "a late transfer is busy time if only compute has come between" {
    {
        event DMA_READ 0 0 10
        for start in 100 200 390; do event MAC_COMPUTE 0 $start 10; done
        event DMA_READ 0 20 90
    } >trace
    run --separate-stderr weir-dma-util -j --every 100 --reorder 1 trace
    holds '.input.late == 1 and .payload.dma_share == 0.25'
}
