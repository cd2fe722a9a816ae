#!/usr/bin/env bats
load ../helpers
load launches

# holding TIME ALLOCATED RESERVED [FIELDS]
holding() {
    event ALLOCATOR_RECORD "${CORE:-0}" "$1" 0 "\"allocated_bytes\":$2,\"reserved_bytes\":$3${4:+,$4}"
}

@test "the peaks, when and under what, on the fullest device" {
    {
        gpu && kernel 0 1 0
        holding 0 100 1000 && holding 10 700 1000 '"operator":"aten::mm","stack":"net.py(7): forward;aten::mm"'
        holding 20 200 1000 && holding 1000 300 2000 '"operator":"aten::add"' && CORE=1 holding 5 600 600
        holding 30 9000 9000 '"tier":"host"'
    } >trace
    run -0 weir-memory --json trace
    holds '.payload | [.peak_allocated_bytes, .peak_reserved_bytes, .peak_cycle, .peak_operator, .peak_line]
        == [700, 2000, 10, "aten::mm", "net.py(7): forward"] and (.cores | map(.core_id)) == [0, 1]'
    holds '.payload.operators | map([.name, .bytes]) == [["aten::mm", 600], ["aten::add", 100]]'
    holds '.payload | .window_cycles == 8 and (.series | map(.allocated_bytes) | .[:4] == [100, 700, 700, 200] and .[-1] == 300)'
    same_however_it_arrives trace weir-memory
}

@test "growth in every step is flagged, and a first step that sets up is not" {
    steps() {
        local n=0 left
        gpu && kernel 0 1 0
        for left; do holding $((++n * 10)) 5000 5000 "\"step\":\"s$n\"" && holding $((n * 10 + 5)) "$left" 5000 "\"step\":\"s$n\""; done
    }
    run -0 weir-memory --json <(steps 1000 1100 1200 1300)
    holds '.flag == "MEMORY-GROWTH" and .payload.growth_bytes == 100'
    run -0 weir-memory --json <(steps 1000 3000 3000 3000)
    holds '.flag == null'
}

@test "devices and steps past those that are kept get a note" {
    run -0 weir-memory --json <(kernel 0 1 0 && for n in {1..258}; do CORE=$n holding "$n" "$n" 1000; done)
    holds '.payload.peak_allocated_bytes == 256 and any(.notes[]; test("2 records of devices after the first 256"))'
    seq 1025 | jq -c '{event_type: "ALLOCATOR_RECORD", start_cycle: ., duration: 0, allocated_bytes: 1, step: "s\(.)"}' >trace
    event MAC_COMPUTE 0 0 1 >>trace
    run -0 weir-memory --json --top 0 trace
    holds '.payload.steps[-2:][].name | IN("s1023", "s1025")'
    holds 'any(.notes[]; test("first 1,023 and the last"))'
    run -0 weir-memory --json trace
    holds '.notes == []'
}

@test "without records it names the profiler's option" {
    run -0 weir-memory --json <(gpu && kernel 0 1 0)
    holds '.status == "no_data" and (.summary | test("profile_memory=True"))'
}

@test "a real trace's own records" {
    need_traces
    run -0 real bert_h100 weir-memory
    holds '.payload | [.peak_allocated_bytes, .peak_reserved_bytes] == [101305344, 121634816]'
}
