#!/usr/bin/env bats
# Interim reports, late events and signals.
load ../helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir scratch
    export TMPDIR=$PWD/scratch
    mkfifo feed
}

teardown() {
    tmux -S "$PWD/tmux" kill-server 2>/dev/null || true
    nothing_left_behind
}

# start COMMAND...: reads the FIFO, which the test writes as descriptor 7, into `out`.
start() {
    env --default-signal=INT setsid "$@" feed >out 2>errors 3>&- &
    running=$!
    exec 7>feed
}

ends_with() {
    status=0
    wait "$running" || status=$?
    exec 7>&-
    [ "$status" -eq "$1" ]
}

reported() {
    jq -eRn "[inputs | fromjson?] | any($1)" <out >/dev/null
}

@test "interim reports keep coming while the producer is silent, and include held events" {
    for command in weir-per-core-throughput 'weir --only per_core_throughput'; do
        # shellcheck disable=SC2086 # a command with its options
        start $command --json --every 0.05
        eventually reported '.partial and .status == "no_data"'
        event MAC_COMPUTE 0 50 50 >&7
        event MAC_COMPUTE 0 0 75 >&7
        eventually reported '.partial and .payload.cores[0].mac_cycles == 100'
        seen=$(wc -l <out)
        eventually reported ".sequence > $seen + 2"
        event MAC_COMPUTE 0 100 1 >&7
        exec 7>&-
        ends_with 0
        holds '.partial == false and .sequence == null and .payload.cores[0].mac_cycles == 101' "$(tail -n 1 out)"
        [ "$(jq -s 'map(.sequence | values) | . == [range(1; length + 1)]' out)" = true ]
    done
}

@test "a live run of nearly ordered events ends with the payloads of a sorted one" {
    "$BUILD/tests/bench/events" --events 30000 --style csv >in.csv
    # As a simulator prints them: each when it ends.
    { header '"num_cores":32' | sed 's/^/# /' && head -n 1 in.csv && tail -n +2 in.csv | awk -F, '{ print $2 + $3 "," $0 }' | sort -n | cut -d, -f2-; } >by_end.csv
    weir --json --skip verdict --every 0.05 --reorder 1000 by_end.csv | jq -c 'select(.partial | not) | [.input.late, .payload]' >live
    weir --json --skip verdict in.csv | jq -c '[0, .payload]' | cmp - live
}

@test "an event later than --reorder counts in sums, is noted, and is no damage" {
    for start in 10 20 30 40 0; do event MAC_COMPUTE 0 $start 5 '"name":"k"'; done >in
    run -0 weir-kernel-stats -j --every 100 --reorder 2 in
    holds '.input.late == 1 and .payload.kernels[0].execution_count == 5 and any(.notes[]; test("--reorder"))'
    run -0 weir-kernel-stats -j --every 100 --reorder 4 in
    holds '.input.late == 0'
}

@test "after late events the driver's final report is exact, or if it has no room says that it is not" {
    { for start in 10 20 30 40; do event MAC_COMPUTE 0 $start 5; done && event MAC_COMPUTE 0 0 100; } >in
    live=(weir --json --only per_core_throughput --every 100 --reorder 2)
    run -0 "${live[@]}" < <(cat in)
    holds '.input.late == 0 and .payload.cores[0].mac_cycles == 100'
    TMPDIR=$PWD/nowhere run -0 "${live[@]}" in
    holds '.input.late == 0 and .payload.cores[0].mac_cycles == 100'
    TMPDIR=$PWD/nowhere run -0 "${live[@]}" < <(cat in)
    holds '.input.late == 1'
}

@test "SIGINT and SIGTERM give the report so far, from every analyzer at the same event" {
    for command in weir-bottleneck weir; do
        for signal in INT:130 TERM:143; do
            start $command --json --every 0.05
            event DMA_READ 0 0 1000 >&7
            eventually reported '.input.events == 1'
            printf '{"event_type":"cut sho' >&7
            kill -"${signal%:*}" -- "-$running"
            ends_with "${signal#*:}"
            holds '.partial or (.input | .events == 1 and .interrupted and .skipped == 0 and (.truncated | not))' "$(grep -v '"partial":true' out)"
            [ ! -s errors ]
        done
    done
}

@test "a signal to the driver alone, with no --every, also gives the report" {
    start weir --json
    "$BUILD/tests/bench/events" --events 20000 >&7
    kill -TERM "$running"
    ends_with 143
    holds '.input.interrupted and .input.events > 0' "$(cat out)"
    [ "$(jq .input.events out | sort -u | wc -l)" -eq 1 ]
}

@test "weir-convert passes events on as soon as its input pauses" {
    start weir-convert
    event COMM 0 0 1 >&7
    eventually reported '.event_type == "COMM"'
    exec 7>&-
    ends_with 0
}

@test "a live run ends when its reader does" {
    exec 7<>feed
    for command in weir-roofline weir; do
        run -141 timeout 60 bash -o pipefail -c "$command --json --every 0.05 feed | head -n 1"
        holds '.partial'
    done
}

@test "a live run uses no disk, and no more memory for a longer stream" {
    need_plain_build
    export TMPDIR=$PWD/nowhere
    short=$("$BUILD/tests/bench/events" --events 600000 --style csv | peak_kilobytes weir-time-breakdown --every 0.2)
    long=$("$BUILD/tests/bench/events" --events 3000000 --style csv | peak_kilobytes weir-time-breakdown --every 0.2)
    ((long < short + 3000))
}

@test "on a terminal the findings are redrawn in place, and Ctrl-C leaves the final report" {
    screen() {
        tmux -S "$PWD/tmux" capture-pane -pJ >screen
        grep -q "$1" screen
    }
    tmux -u -f /dev/null -S "$PWD/tmux" new-session -d -x 200 -y 50 'bash --norc' 3>&-
    tmux -S "$PWD/tmux" send-keys 'weir; weir-roofline; echo "usage $?"' Enter
    eventually screen 'usage 2'
    screen 'Usage: weir-roofline'
    tmux -S "$PWD/tmux" send-keys 'clear; cat feed | weir --all --every 0.1 --hw kv260' Enter
    exec 7>feed
    event DMA_READ 0 0 10 >&7
    eventually screen '^weir: 1 events so far'
    event DMA_READ 0 10 10 >&7
    eventually screen '^weir: 2 events so far'
    [ "$(grep -c 'events so far' screen)" -eq 1 ]
    tmux -S "$PWD/tmux" send-keys C-c
    eventually screen '^note: these rest on ops or bytes estimated'
    eventually screen 'DMA-SATURATED.*input: interrupted'
    [ "$(grep -c 'events so far' screen)" -eq 0 ]
    tmux -S "$PWD/tmux" capture-pane -pe | grep -q $'\033\\[33m\\[dma_util'
    tmux -S "$PWD/tmux" send-keys 'echo "code $?"' Enter
    eventually screen 'code 130'
}

@test "events wait in order with their extra fields, or with none" {
    seq 6000 | jq -c '{event_type: "MAC_COMPUTE", start_cycle: (10 * .), duration: 9, name: "k\(. % 7)"}
        + if . % 3 == 0 then {self_cycles: (. % 9)} elif . % 3 == 1 then {ops: ., lane: 2} else {} end' >mixed
    weir-kernel-stats --json mixed >whole
    weir-kernel-stats --json --every 1000 mixed | cmp - whole
    holds '.input.events == 6000' "$(<whole)"
    [ "$(jq -c 'del(.self_cycles)' mixed | weir-kernel-stats --json | jq -c .payload)" != "$(jq -c .payload whole)" ]
}
