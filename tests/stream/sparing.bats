#!/usr/bin/env bats
# What the driver spares an analyzer, in events or in memory, never changes its report.
load ../helpers

# as_when_alone FILE: each record from the driver is the one that its analyzer gives by itself.
as_when_alone() {
    weir-convert --host --sort --to packed-2 "$1" >sorted
    weir --json --skip verdict "$1" >together
    for id in $(jq -r .analyzer_id together); do
        "weir-${id//_/-}" --json sorted
    done | cmp - together
}

packed_header() {
    weir-convert --sort --to packed-2 "$1" | LC_ALL=C grep -ao '{"weir":[ -~]*}'
}

@test "analyzers whose field never comes, or comes last, with room to spool or none" {
    "$BUILD/tests/bench/events" --events 20000 >plain
    as_when_alone plain
    {
        cat plain
        event MAC_COMPUTE 0 900000000 5 '"launch_cycle":899999990,"operator":"late","step":"one"'
        event COMM 0 900000010 5
        event DMA_READ 0 900000020 5 '"port":"HP0","bytes":64'
    } >late
    as_when_alone late
    holds '.status == "ok" and .payload.count > 10000' "$(grep '"analyzer_id":"operators"' together)"
    TMPDIR=$PWD/nowhere weir --json --skip verdict late | cmp - together

    # A stream that is in order passes the converter at once, so no header says what is to come.
    weir-sort late >passing
    holds 'has("contents") | not' "$(packed_header passing)"
    as_when_alone passing
    TMPDIR=$PWD/nowhere weir --json --skip verdict passing | cmp - together
    (ulimit -f 20 && weir --json --skip verdict passing) | cmp - together
}

@test "a packed header lists its contents only if the writer has seen them, and no input's list is believed" {
    {
        event COMM 0 10 5
        event DMA_READ 0 0 5 '"port":"HP0","bytes":64'
    } >events
    holds '.contents == {"types":["DMA_READ","COMM"],"fields":["bytes","port"]}' "$(packed_header events)"
    {
        echo '{"weir":1,"sorted":true,"total_cycles":15,"num_cores":1,"contents":{"types":[],"fields":[]}}'
        tac events
    } >claims
    holds '.sorted and (has("contents") | not)' "$(packed_header claims)"
    as_when_alone claims
}

@test "long names are shared, and another stream's are not mistaken for them" {
    awk 'BEGIN {
        for (padding = "x"; length(padding) < 2000;) padding = padding padding
        for (i = 1; i <= 4000; i++)
            printf "{\"event_type\":\"MAC_COMPUTE\",\"start_cycle\":%d,\"duration\":%d,\"name\":\"k%d_%s\"}\n", i * 5000, i, i, padding
    }' >names
    as_when_alone names
    holds '.payload.kernels[0].kernel_name | startswith("k4000_x")' "$(grep '"analyzer_id":"kernel_stats"' together)"
    head -c 9M /dev/zero >other
    WEIR_TEXTS=7 weir-kernel-stats --json sorted 7<other | cmp - <(grep '"analyzer_id":"kernel_stats"' together)

    need_plain_build
    mkdir plug-ins
    cat >plug-ins/weir-private <<'SCRIPT'
#!/bin/sh
# Runs kernel_stats with too little room for data of its own to hold the names.
[ "$1" = --describe ] && exec echo '{"weir_describe":1,"kind":"analyzer","id":"private","encodings":["packed-2"]}'
ulimit -d 7500 && weir-kernel-stats --json | sed 's/"kernel_stats"/"private"/'
SCRIPT
    chmod +x plug-ins/weir-private
    run -0 env WEIR_PATH=plug-ins weir --only private names
    contains "$output" '4,000 kernels'
    run -1 bash -c 'ulimit -d 7500 && weir-kernel-stats sorted'
}
