load ../helpers

# Core 0, from 100 to 200:  compute 100-130 and 120-140, so 40;  comm 130-160, 10 under compute;
#                           DMA 110-115 (under compute) and 190-200;  idle 160-190.
# Core 1:                   compute 150-170; idle 50 before it and 30 after.
two_cores() {
    event MAC_COMPUTE 0 100 30 '"name":"a"'
    event MAC_COMPUTE 0 120 20 '"name":"b"'
    event COMM 0 130 30 '"name":"allreduce"'
    event DMA_READ 0 110 5
    event DMA_WRITE 0 190 10 '"name":"copy"'
    event MAC_COMPUTE 1 150 20 '"name":"c"'
    event API_CALL 0 0 1000 '"name":"launch"'
    event BARRIER_SYNC 0 160 30
    event KERNEL 0 0 500 '"name":"marker"'
}

@test "unions for each core, summed; waiting, host calls and markers are no work" {
    two_cores >trace
    run -0 weir-time-breakdown --json trace
    holds '.payload | .span_cycles == 100 and .core_count == 2 and .idle_cycles == 110
        and .compute_cycles == 60 and .non_compute_cycles == 30 and .comm_cycles == 30
        and .comm_overlap_cycles == 10 and .dma_cycles == 15 and .dma_overlap_cycles == 5'
    holds '.payload | (.idle_share | near(0.55)) and (.compute_share | near(0.3))
        and (.non_compute_share | near(0.15)) and (.comm_overlap_share | near(1 / 3))
        and (.dma_share | near(0.075))'
    holds '.payload.cores | map([.core_id, .idle_cycles, .compute_cycles]) == [[1, 80, 20], [0, 30, 40]]'
    same_however_it_arrives trace weir-time-breakdown
}

@test "gaps are longest first, with the names on each side" {
    run -0 weir-time-breakdown --json < <(two_cores)
    holds '.payload.gaps | map([.core_id, .start_cycle, .end_cycle, .after, .before]) ==
        [[1, 100, 150, null, "c"], [0, 160, 190, "allreduce", "copy"], [1, 170, 200, "c", null]]'
    run -0 weir-time-breakdown --json --top 1 < <(two_cores)
    holds '.payload | .gap_count == 3 and (.gaps | length) == 1 and (.cores | length) == 1 and .idle_cycles == 110'
}

@test "of equal gaps the lowest core's is listed, though the list was full before it" {
    run -0 weir-time-breakdown --json --top 1 < <(
        event MAC_COMPUTE 1 0 10 && event MAC_COMPUTE 1 20 30
        event MAC_COMPUTE 0 0 30 && event MAC_COMPUTE 0 40 10
    )
    holds '.payload | .gap_count == 2 and (.gaps | map([.core_id, .start_cycle]) == [[0, 30]])'
}

@test "a gap follows the event that ended last, not the one that started last" {
    run -0 weir-time-breakdown --json < <(
        event COMM 0 0 50 '"name":"long"'
        event MAC_COMPUTE 0 10 5 '"name":"short"'
        event MAC_COMPUTE 0 60 5 '"name":"next"'
    )
    holds '.payload.gaps | map([.after, .before]) == [["long", "next"]]'
}

@test "what was not traced is null" {
    run -0 weir-time-breakdown --json < <(
        header '"cores":[{"id":0,"traced":["MAC_COMPUTE"]}]'
        event MAC_COMPUTE 0 0 10
        event MAC_COMPUTE 0 30 10
    )
    holds '.payload | .compute_cycles == 20 and .idle_cycles == 20 and .dma_cycles == null
        and .comm_share == null and .non_compute_cycles == null and .cores[0].dma_cycles == null'
    run -0 weir-time-breakdown --json < <(
        header '"cores":[{"id":0,"traced":["DMA_READ"]}]'
        event DMA_READ 0 0 10
    )
    holds '.payload | .compute_cycles == null and .idle_cycles == null and .dma_cycles == 10'
}

@test "no work, or made-up start times, is no_data" {
    run -0 weir-time-breakdown --json < <(event API_CALL 0 0 10)
    holds '.status == "no_data"'
    run -0 weir-time-breakdown --json < <(header '"timeline":false'; event MAC_COMPUTE 0 0 10)
    holds '.status == "no_data"'
}

@test "sums over cores do not wrap" {
    run -0 weir-time-breakdown --json < <(
        for core in 0 1 2 3 4294967295; do event MAC_COMPUTE $core 0 4611686018427387904; done
    )
    contains "$output" '"compute_cycles":23058430092136939520' # 5 x 2^62
}

@test "real PyTorch traces agree with Holistic Trace Analysis to the microsecond" {
    need_traces
    breakdown() { weir-convert --to packed "$TRACES/$1" | weir-time-breakdown --json | jq -c .payload; }
    holds '.span_cycles == 1222847000 and .idle_cycles == 675191000 and .compute_cycles == 210320000
        and .non_compute_cycles == 337336000 and .comm_overlap_cycles == 59216000' "$(breakdown kineto/nccl_rank0.json.gz)"
    holds '.span_cycles == 1732965000 and .idle_cycles == 732352000 and .compute_cycles == 620516000' "$(breakdown kineto/large.json.gz)"
}

@test "other real traces agree with figures computed apart" {
    need_traces
    breakdown() { weir-convert --to packed "$TRACES/$1" | weir-time-breakdown --json | jq -c .payload; }
    holds '.span_cycles == 8911887 and .compute_cycles == 110881' "$(breakdown kineto/mi250.json.gz)"
    holds '.compute_cycles == 10630000' "$(breakdown kineto/alexnet.json.gz)"
    holds '.compute_cycles == 281336000' "$(breakdown kineto/diff_control.json.gz)"
    holds '.compute_cycles == 548148000' "$(breakdown kineto/diff_test.json.gz)"
    holds '.span_cycles == 7000 and .compute_cycles == 7000 and .idle_cycles == 0' "$(breakdown awkward/overlap_on_one_stream.json)"
    holds '.span_cycles == 40000 and .idle_cycles == 20000' "$(breakdown awkward/time_zero.json)"
}

@test "a late event leaves every share from 0 to 1" {
    # The compute at 0 comes after the copy at 100, too late for the unions that hold both.
    { event DMA_READ 0 100 1 && event DMA_READ 0 101 1 && event DMA_READ 0 102 1 &&
        event DMA_READ 0 103 1 && event MAC_COMPUTE 0 0 50; } >trace
    run -0 weir-time-breakdown -j --every 100 --reorder 1 trace
    holds '.input.late == 1 and ([.payload | to_entries[] | select(.key | endswith("share")).value |
        numbers] | all(0 <= . and . <= 1))'
}
