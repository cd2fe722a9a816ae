#!/usr/bin/env bats
# A large file is read on every core, and gives the same bytes for any number of them.
load ../helpers

# same_on_any_threads FILE: events, faults and their line numbers.
same_on_any_threads() {
    local threads
    for threads in 1 2 3 8; do
        WEIR_THREADS=$threads weir-convert --to packed "$1" >"out.$threads" 2>"told.$threads" || echo "exit $?" >>"told.$threads"
        WEIR_THREADS=$threads weir-roofline <"$1" >>"out.$threads" 2>>"told.$threads" || true
        cmp out.1 "out.$threads"
        diff told.1 "told.$threads"
    done
}

@test "NDJSON with late shapes, long names, chatter, bad lines and a line past the limit" {
    "$BUILD/tests/bench/events" --events 120000 | awk '
        NR == 50000 { for (line = "x"; length(line) < 1100000;) line = line line; print line }
        NR % 9973 == 0 { print "log line " NR }
        NR % 30011 == 0 { print "{\"event_type\":\"COMM\",\"start_cycle\":-1,\"duration\":1}" }
        NR > 20000 && NR % 7 == 0 { sub(/kernel_/, "a_name_that_is_too_long_for_the_table_of_spellings_" NR % 500) }
        NR > 70000 && NR < 75000 { sub(/}$/, ",\"axi_id\":" NR "}") }
        NR > 90000 && NR % 3 == 0 { sub(/}$/, ",\"port\":" NR % 4 ",\"occupancy\":0.5}") }
        { print }' >in.ndjson
    same_on_any_threads in.ndjson
    holds '.input.events == 120000 and .input.skipped == 4' "$(weir-roofline -j in.ndjson 2>/dev/null)"
}

@test "CSV whose columns change, with quoted newlines and no last newline" {
    "$BUILD/tests/bench/events" --events 300000 --style csv | awk -F, -v OFS=, '
        NR == 200000 { print "core_id,duration,start_cycle,event_type,bytes,name" }
        NR >= 200000 { start = $2; $2 = $3; $3 = start }
        NR % 40009 == 0 { $6 = "\"two\n1,2,3,COMM,,lines\"" }
        { print }' | head -c -1 >in.csv
    same_on_any_threads in.csv
    holds '.input.events == 300000 and .input.skipped == 0' "$(weir-roofline -j in.csv)"
}

@test "a false claim of order is found at the same line, and --strict stops there" {
    { header '"sorted":true' && "$BUILD/tests/bench/events" --events 80000 | sed '60000s/"start_cycle":[0-9]*/"start_cycle":0/'; } >in.ndjson
    same_on_any_threads in.ndjson
    run -1 env WEIR_THREADS=4 weir-roofline --strict -s in.ndjson
    contains "$output" 'line 60001: the header says sorted'
}

@test "every analyzer that needs no order reports alike, whichever thread hands it events" {
    "$BUILD/tests/bench/events" --events 60000 >in.ndjson
    local analyzer tried=0
    for analyzer in "$BUILD"/bin/weir-*; do
        "$analyzer" --describe 2>/dev/null </dev/null | jq -e '.needs_order == false' >/dev/null 2>&1 || continue
        WEIR_THREADS=1 "$analyzer" -j in.ndjson >alone.json
        WEIR_THREADS=4 "$analyzer" -j in.ndjson >together.json
        cmp alone.json together.json
        tried=$((tried + 1))
    done
    ((tried > 10))
}

@test "a plug-in that does not ask for any thread gets every event on its own" {
    "$BUILD/tests/bench/events" --events 200000 >in.ndjson
    holds '.payload.events == 200000' "$(WEIR_THREADS=4 "$BUILD/tests/tools/thread_local" -j in.ndjson)"
}

@test "stdin that is a file is read from where it stands" {
    "$BUILD/tests/bench/events" --events 80000 >in.ndjson
    cmp <(tail -n +2 in.ndjson | weir-convert) <({ read -r && WEIR_THREADS=4 weir-convert; } <in.ndjson)
}

@test "weir-convert --sort is weir-convert | weir-sort" {
    for order in --seed=1 --shuffled; do
        "$BUILD/tests/bench/events" --events 30000 $order >in.ndjson
        cmp <(weir-convert --sort --to packed-2 in.ndjson | weir-convert) <(weir-convert in.ndjson | weir-sort --memory 64K)
    done
}

@test "gzip data in pieces, in several members, named and padded, reads alike in every filter" {
    "$BUILD/tests/bench/events" --events 300 >in.ndjson
    split -n l/2 in.ndjson half.
    { gzip -c half.aa && gzip -c half.ab && head -c 100 /dev/zero; } >in.gz
    cmp <(weir-convert in.ndjson) <("$BUILD/tests/tools/dribble" <in.gz | weir-convert)
    cmp <(weir-sort in.ndjson) <("$BUILD/tests/tools/dribble" <in.gz | weir-sort)
    gzip <in.ndjson | head -c -8 >unchecked.gz
    for filter in weir-convert weir-sort; do
        run -1 $filter unchecked.gz
        contains "$output" 'stops short'
        run -1 $filter < <(cat unchecked.gz && printf 'checksum')
        contains "$output" 'is damaged'
    done
}
