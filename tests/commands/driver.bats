#!/usr/bin/env bats
# The driver, weir.
load ../helpers
load plug_ins

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir scratch own
    export TMPDIR=$PWD/scratch
    "$BUILD/tests/bench/events" --events 40000 --shuffled >in
}

teardown() {
    nothing_left_behind
}

@test "--json gives each analyzer's own record, untouched, in id order" {
    event MAC_COMPUTE 0 9007199254740993 1 >>in
    weir --json in >all
    jq -r .analyzer_id all | LC_ALL=C sort -c
    for id in $(weir --list --json | jq -r 'select(.on_request | not).id'); do
        "weir-${id//_/-}" --json in
    done | cmp - <(grep -v '"analyzer_id":"verdict"' all)
}

@test "an analyzer that wakes late, or only at the end, reports as if it had read everything" {
    { # the first stall, with its name and its core, comes after many blocks
        cat in
        event LOCK_STALL 77 900000000 5 '"name":"late"'
        event MOE_ROUTE 78 900000010 0 '"expert":1'
        echo '{bad'
    } >late
    weir-sort --to packed-2 late >sorted || true
    run -1 --separate-stderr weir --json --skip verdict late
    for id in $(jq -r .analyzer_id <<<"$output"); do
        "weir-${id//_/-}" --json sorted 2>/dev/null || true
    done | cmp - <(echo "$output")
}

@test "an analyzer is not fed until an event that it reads arrives" {
    for type in MAC_COMPUTE MOE_ROUTE; do
        id=${type%_*}
        own_analyzer "${id,,}" "tee $type.got | $(says info fed)" \
            "\"encodings\": [\"packed-2\"], \"types\": [\"$type\"]"
    done
    mkfifo feed
    weir --only mac,moe feed >out 3>&- &
    driver=$!
    exec 7>feed
    header '"sorted":true,"first_cycle":0,"total_cycles":20,"num_cores":1' >&7
    event MAC_COMPUTE 0 0 10 '"name":"first"' >&7
    eventually grep -a first MAC_COMPUTE.got
    eventually test -e MOE_ROUTE.got
    [ ! -s MOE_ROUTE.got ]
    event MOE_ROUTE 0 10 0 '"expert":1' >&7
    eventually grep -a first MOE_ROUTE.got
    exec 7>&-
    wait $driver
    cmp MAC_COMPUTE.got MOE_ROUTE.got
}

@test "the verdict is one more line and record, but under --only it comes only if it is named" {
    run -0 weir in
    contains "${lines[-2]}" '[verdict] '
    [ "$(weir --all in)" = "$output" ]
    [ "$(weir --skip verdict in)" = "$(grep -v '^\[verdict' <<<"$output")" ]
    [ "$(weir --only verdict in)" = "${lines[-2]}" ]
    [ "$(weir --json --only roofline in | jq -r .analyzer_id)" = roofline ]
    run -0 weir --json --only verdict,roofline --hw kv260 --set bottleneck.window=512 --from ndjson in
    [ "$(jq -r .analyzer_id <<<"$output")" = $'roofline\nverdict' ]
    holds '.payload.invocation == {file: "in", reading: ["--from", "ndjson"],
                                   analysis: ["--hw", "kv260", "--set", "bottleneck.window=512"]}' "${lines[1]}"
    [ "$(weir --brief in)" = "$(weir --json in | weir-verdict --screen)" ]
}

@test "the first screen does not hide what fails the run" {
    own_analyzer loud "$(says red 'too hot')"
    run -3 weir --brief --fail-on red in
    [ "${lines[-1]}" = 'weir: --fail-on red: loud is red' ]
    own_analyzer failed 'exit 7'
    run -1 weir --brief in
    contains "$output" '[failed] error: the analyzer failed with exit code 7'
}

@test "--table gives the tables that an analyzer gives alone, and a plug-in's too" {
    [ "$(weir --table --only time_breakdown in)" = "$(weir-time-breakdown --table in)" ]
    WEIR_PATH=$ROOT/tests/fixtures/tally run -0 weir --table --only tally < <(event COMM 3 70 9 '"name":"ring"')
    [[ $output =~ ring\ +3\ +70\ +9 ]]
}

@test "an analyzer that runs on request needs --with or --only" {
    own_analyzer shy "$(says info asked)"
    sed -i 's/"kind"/"on_request": true, &/' own/weir-shy
    lacks "$(weir in)" '[shy]'
    contains "$(weir --with shy in)" '[shy] asked'
    [ "$(weir --only shy in)" = '[shy] asked' ]
}

@test "every option that reads a trace is taken from weir-convert's descriptor" {
    for command in weir weir-report weir-diff weir-batch; do
        run -0 $command --help
        for name in from $(weir-convert --describe | jq -r '.formats[].options[]'); do
            contains "$output" "  --$name "
        done
        run -2 $command --to csv in
    done
}

@test "the host's events reach only the plug-ins that list them, and version 1 those built for it" {
    { event HOST_SPAN 0 0 9 '"name":"op"' && event MAC_COMPUTE 0 1 2; } >linked
    for id in old plain wide; do
        own_analyzer $id "cat >'$PWD/$id'; $(says info kept)"
    done
    sed -i 's/"kind"/"encodings": ["packed"], &/' own/weir-old
    sed -i 's/"kind"/"types": ["HOST_SPAN"], &/' own/weir-wide
    weir --only old,plain,wide linked
    [ "$(head -c 8 old | tail -c 1)" = $'\001' ]
    [ "$(grep -c HOST_SPAN plain)" -eq 0 ]
    [ "$(grep -c HOST_SPAN wide)" -eq 1 ]
}

@test "--fail-on does not pass on nothing, nor a run on the output of a filter that failed" {
    run -0 weir </dev/null
    run -1 weir --fail-on red </dev/null
    contains "$output" 'the input has no events'
    run -1 weir --fail-on red --only moe_sparsity in
    WEIR_PATH=$ROOT/tests/fixtures/tally run -1 weir --fail-on red </dev/null
    run -1 weir < <(echo '{"weir":1}' && echo '{"weir_end":1,"error":"out of memory"}')
    contains "$output" 'out of memory'
}

@test "no locale hides an analyzer" {
    localedef -i tr_TR -f UTF-8 ./tr_TR.UTF-8 || skip "no source of the Turkish locale"
    LOCPATH=$PWD LC_ALL=tr_TR.UTF-8 weir --json in | cmp - <(weir --json in)
    LOCPATH=$PWD LC_ALL=tr_TR.UTF-8 weir --only latency_distribution --set bottleneck.window=9 in
}

@test "summaries are ranked, with no_data on one last line" {
    own_analyzer zz "$(says red 'last but red')"
    own_analyzer yy "$(says amber 'escape \u001b[2J')"
    run -0 weir --only roofline,zz,yy,moe-sparsity,pressure in
    [ "${lines[0]}" = '[zz] last but red' ]
    [ "${lines[1]}" = '[yy] escape �[2J' ]
    contains "${lines[2]}" '[roofline] AI '
    contains "${lines[3]}" 'no data for: moe_sparsity, pressure'
    [ "${#lines[@]}" -eq 4 ]
    run -3 weir --only zz --fail-on amber in
}

@test "--only, --skip and --set choose and configure analyzers" {
    run -0 weir --json --only bottleneck,roofline --skip roofline --set bottleneck.window=1024 --top 2 in
    holds '.payload | .window_cycles == 1024 and (.intervals | length) <= 2'
    run -0 weir --json --skip roofline in
    holds '.analyzer_id != "roofline"'
}

@test "a mistake is told once, before any input is read" {
    for words in '--only nope' '--set nope.a=1' '--set bottleneck' '--set bottleneck.nope=1' '--top x' \
        '--from nope' '--every 0' '--json --prompt' '--fail-on green' '--explain nope' '--only roofline --skip roofline'; do
        # shellcheck disable=SC2086 # several words
        run -2 weir $words </dev/zero
        [[ ${#lines[@]} -eq 2 && $output == 'weir: '* ]]
    done
}

@test "--list and --explain come from the descriptors" {
    run -0 weir --list
    for word in roofline tile_stalls kv260 mi300x gemma-3n-e4b; do
        contains "$output" "  $word "
    done
    run -0 weir --explain dma-util
    for word in Question Formula Inputs DMA_READ '(default 0.8)' 'DMA-SATURATED (amber)' 'try:' References; do
        contains "$output" "$word"
    done
}

@test "--prompt gives the trace, the findings with their basis, and what was not measured" {
    run -0 weir --prompt in
    contains "$output" 'Trace: 40,000 events on 32 core(s)'
    [[ $output == *$'\nVerdict: '*$'\nFindings:\n'* ]]
    contains "$output" '- (info, estimated) [roofline] AI '
    contains "$output" 'Not measured, for lack of data in this trace: '
}

@test "an analyzer in another language gets sorted NDJSON" {
    own_analyzer mine "cat >'$PWD/received'; $(says info counted)"
    run -0 weir --only mine in
    weir-sort in | cmp - received
}

@test "an analyzer that is killed, fails or quits costs only its own report" {
    # shellcheck disable=SC2016 # the analyzer's own pid
    own_analyzer killed 'head -c 1000 >/dev/null; printf "{\"weir_report\":1,"; kill -KILL $$'
    own_analyzer failed 'exit 7'
    own_analyzer quit 'echo hello'
    run -1 --separate-stderr weir --json in
    [ "$(jq -r 'select(.status == "error") | "\(.analyzer_id) \(.summary)"' <<<"$output")" = 'failed error: the analyzer failed with exit code 7
killed error: the analyzer was killed by signal 9
quit error: the analyzer quit without a report' ]
    holds '.status == "error" or .input.events == 40000'
}

@test "a built-in analyzer or a stage that is killed mid-run is reported" {
    for victim in weir-roofline weir-convert; do
        mkfifo "$victim.in"
        weir "$victim.in" >out 2>&1 3>&- &
        driver=$!
        exec 7>"$victim.in"
        weir-sort in | head -n -1 >&7
        eventually descendant $driver "$victim"
        kill -KILL "$(descendant $driver "$victim")"
        exec 7>&-
        status=0
        wait $driver || status=$?
        [ $status -eq 1 ]
        grep -Eq 'killed by signal 9|input: truncated' out
    done
}

@test "a fault in the input is told once" {
    run -1 --separate-stderr weir --strict < <(head -n 1 in && echo '{bad')
    [ "${#lines[@]}" -eq 1 ]
    contains "$output" 'error: line 2: '
    run -1 weir --strict < <(head -n 1 in && echo '{bad') # with stdout and stderr as one
    [ "${#lines[@]}" -eq 1 ]
}

@test "a second signal gives up on an analyzer that hangs, even under nohup" {
    own_analyzer stuck 'exec sleep 600'
    nohup weir in >/dev/null 3>&- &
    driver=$!
    eventually descendant $driver sleep
    kill -TERM $driver
    sleep 2.1
    kill -TERM $driver
    status=0
    wait $driver || status=$?
    [ $status -eq 143 ]
}

@test "it runs through a link, from any folder, on a file whose name looks like an option" {
    ln -s "$BUILD/bin/weir" linked
    cp in './-a b'
    PATH=/usr/bin:/bin run -0 ./linked --only roofline -- '-a b'
    contains "$output" '[roofline] AI '
}
