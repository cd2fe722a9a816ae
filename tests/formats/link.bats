#!/usr/bin/env bats
# The link from device work to its launch, through PyTorch's dialect.
# shellcheck disable=SC2016 # the variables are jq's
load ../helpers
load chrome

WORK='def work: .events[] | select(.event_type | test("MAC|DMA|COMM"));
      def steps: [.events[] | select(.event_type == "PHASE") | [.name, .start_cycle / 1000, .duration / 1000]];'
PRODUCT='"Input Dims":[[3,5],[5,7]],"Input type":["float","float"]'

model() {
    on_host user_annotation 'ProfilerStep#7' 10 90
    on_host python_function 'train.py(3): main' 11 80
    on_host python_function 'nn.Module: Linear_0' 12 30
    on_host python_function '<built-in method mm of Tensor object at 0x7f01>' 13 28
    on_host cpu_op aten::linear 14 26
    on_host cpu_op aten::t 15 1
    on_host cpu_op aten::mm 17 20 "$PRODUCT"
    launches 1 18 split 50 10
    launches 2 20 sum 60 20
    launches 3 38 bias 80 1
    on_host cpu_op MmBackward0 45 10 '' 2
    launches 4 46 backward 85 5 2
    span kernel stray 95 1 '"correlation":99'
}

@test "work gets its launch, and what was open around that on its thread" {
    model | document >trace.json
    imports 0 trace.json
    holds "$WORK"'[work | [.name, .launch_cycle, .launch_lane, .operator, .step, .index]] == [
        ["split", 8000, 1, "aten::mm", "ProfilerStep#7", null], ["sum", 10000, 1, "aten::mm", "ProfilerStep#7", 1],
        ["bias", 28000, 1, "aten::linear", "ProfilerStep#7", null],
        ["backward", 36000, 2, "MmBackward0", "ProfilerStep#7", null], ["stray", null, null, null, null, null]]'
    holds "$WORK"'[work.stack][1:] == [
        "ProfilerStep;train.py(3): main;nn.Module: Linear_0;<built-in method mm of Tensor object>;aten::linear;aten::mm",
        "ProfilerStep;train.py(3): main;nn.Module: Linear_0;<built-in method mm of Tensor object>;aten::linear",
        "MmBackward0", null]'
    holds '[.events[] | select(.event_type == "API_CALL") | .correlation] == [1, 2, 3, 4]'
}

@test "ranges past the deepest that is kept get a note" {
    {
        seq 2049 | jq -c '{ph: "X", cat: "cpu_op", name: "op\(.)", pid: 900, tid: 1, ts: ., dur: (5000 - 2 * .)}'
        launches 1 2100 deep 2200 10
    } | document >trace.json
    imports 0 trace.json
    holds "$WORK"'[work.operator] == ["op2048"]'
    contains "$output" 'nested more than 2048 deep'
}

@test "a call's operations and bytes are shared by time, and the parts sum exactly" {
    # 2 x 3 x 5 x 7 = 210 operations; 4 x (15 + 35 + 21) = 284 bytes, of which a third is 94.67.
    model | document >trace.json
    imports 0 trace.json
    holds "$WORK"'[work | [.ops, .bytes, .precision, .shapes]][:3] == [[70, 94, "fp32", "fp32[3,5], fp32[5,7]"],
        [140, 190, "fp32", "fp32[3,5], fp32[5,7]"], [null, null, null, null]]'
}

@test "a call's first piece is a kernel, so a call that lost its kernel does not dilute the others' ops" {
    {
        on_host cpu_op aten::mm 1 9 "$PRODUCT" && on_host cpu_op aten::mm 11 9 "$PRODUCT"
        on_host cuda_runtime cudaMemsetAsync 2 1 '"correlation":1' && span gpu_memset Memset 30 1 '"correlation":1'
        launches 2 4 gemm 31 5
        on_host cuda_runtime cudaMemsetAsync 12 1 '"correlation":3' && span gpu_memset Memset 40 1 '"correlation":3'
    } | document >trace.json
    imports 0 trace.json
    holds "$WORK"'[work | [.name, .index]] == [["Memset", 1], ["gemm", null], ["Memset", null]]'
    run -0 weir --json --only operators trace.json
    holds '.payload.shapes | map([.calls, .ops, .bytes]) == [[2, 210, 284]]'
}

@test "the order of the file does not matter, nor whether its dialect is known from the start" {
    model | document '"deviceProperties":[]' | weir-convert --host >expected
    model | tac | document '"deviceProperties":[]' | weir-convert --host | cmp - expected
    printf '{"deviceProperties":[],"traceEvents":[%s]}' "$(model | sort | paste -sd,)" | weir-convert --host | cmp - expected
}

@test "an annotation may outlive the frame that it began in" {
    {
        on_host python_function __enter__ 1 3 && on_host user_annotation 'a;b' 2 20
        on_host cpu_op aten::mm 5 10 "$PRODUCT" && launches 1 6 k 30 1
    } | document >trace.json
    imports 0 trace.json
    holds "$WORK"'[work | .stack, .ops] == ["a,b;aten::mm", 210]'
}

@test "a range holds a call that starts with it, and none that starts as it ends" {
    { on_host cpu_op aten::a 1 4 && launches 1 1 first 10 1 && launches 2 5 second 11 1; } | document >trace.json
    imports 0 trace.json
    holds "$WORK"'[work.operator] == ["aten::a", null]'
}

@test "a graph's kernels share one launch, and get no operator's cost" {
    {
        on_host cpu_op aten::mm 1 9 "$PRODUCT" && launches 1 2 a 10 1 1 hipGraphLaunch
        span kernel b 11 1 '"correlation":1' && launches 2 20 c 30 1
    } | document >trace.json
    imports 0 trace.json
    holds "$WORK"'[work | [.graph, .launch_cycle, .ops]] == [[1, 0, null], [1, 0, null], [null, 18000, null]]'
}

@test "of nested calls with one id the outer is the launch; an id that two processes used gives none" {
    {
        on_host cuda_runtime cudaLaunchKernel 1 5 '"correlation":1' && launches 1 2 nested 10 1 1 cuLaunchKernel
        launches 2 7 ambiguous 11 1 && on_host cuda_runtime cudaLaunchKernel 8 1 '"correlation":2' 1 901
        launches 3 20 early 21 1 && launches 3 30 late 31 1
    } | document >trace.json
    imports 0 trace.json
    holds "$WORK"'[work.launch_cycle] == [0, null, 19000, 29000]'
}

@test "a training step follows its work, from any thread, when the device lags" {
    {
        on_host user_annotation 'ProfilerStep#1' 10 10 && launches 1 11 a 12 20 && launches 2 15 b 32 8 2
        on_host user_annotation 'ProfilerStep#2' 20 10 && launches 3 21 c 40 5
        on_host user_annotation 'ProfilerStep#3' 30 30
    } | document >trace.json
    imports 0 trace.json
    holds "$WORK"'steps == [["ProfilerStep#1", 0, 30], ["ProfilerStep#2", 30, 5], ["ProfilerStep#3", 35, 15]]'
    weir-select --during 'ProfilerStep#1' stream.ndjson >step.ndjson
    imports 0 step.ndjson
    holds "$WORK"'[work.name] == ["a", "b"]'
}

@test "an LLM step runs from its first work to its last, and of nested labels the inner one counts" {
    {
        on_host user_annotation 'execute_8_context_0(sq0sk0sqsq0sqsk0)_generation_8(sq8sk99sqsq8sqsk99)' 1 20
        launches 1 2 prepare 3 1
        on_host user_annotation 'step[DECODE bs=8]' 5 10 && launches 2 6 a 30 5 && launches 3 8 b 40 5
        on_host user_annotation 'execute_context_1(888_788544)_generation_2(2)' 50 5 && launches 4 51 c 60 9
        on_host user_annotation 'step[TARGET_VERIFY bs=8]' 70 5 && launches 5 71 d 80 2
        span gpu_user_annotation 'step[DECODE bs=8]' 30 15
    } | document >trace.json
    imports 0 trace.json
    holds "$WORK"'steps == [["decode", 28, 15], ["mixed", 58, 9], ["decode", 78, 2]]
                  and [.events[] | select(.event_type == "PHASE").tokens] == [8, 890, null]
                  and [work.step][:3] == [null, "step[DECODE bs=8]", "step[DECODE bs=8]"]'
}

@test "steps of one label keep their own work where they overlap" {
    {
        on_host user_annotation 'step[DECODE bs=8]' 1 9 && launches 1 2 a 30 5 && launches 2 4 late 38 7
        on_host user_annotation 'step[DECODE bs=8]' 11 9 && launches 3 12 a 36 1 && launches 4 14 b 46 2
    } | document >trace.json
    run -0 weir --json --only steps trace.json
    holds '.payload.steps | map([.count, .work_cycles, .span_cycles]) == [[2, 12000, 15000], [2, 3000, 12000]]'
}

@test "a draft model's steps are decode, and are not compared with those that verify them" {
    local at
    for at in 100 200 300; do
        on_host user_annotation 'step[DRAFT bs=8]' "$at" 5 && launches "$at" $((at + 1)) small $((at + 10)) 10
        on_host user_annotation 'step[VERIFY bs=8]' $((at + 6)) 5 && launches $((at + 1)) $((at + 7)) large $((at + 20)) 70
    done | document >trace.json
    imports 0 trace.json
    holds "$WORK"'steps | length == 6 and all(.[0] == "decode")'
    run -0 weir --json --only steps trace.json
    holds '.payload | (.kinds | map([.kind, .median_cycles])) == [["decode", 70000], ["draft", 10000]] and .outliers == []'
}

@test "a collective is described by its own args, the range around it, or its name" {
    local own='"Collective name":"_allgather_base","In msg nelems":5,"Out msg nelems":20,"Group size":4,"dtype":"Half","Process Group Name":"tp"'
    {
        span kernel ncclDevKernel_Generic 10 1 "$own"
        on_host cpu_op record_param_comms 1 3 "$own" && launches 1 2 rcclGenericKernel 11 1
        on_host user_annotation nccl:all_to_all 5 3 '"Input Dims":[[11]],"Input type":["float"]'
        launches 2 6 ncclKernel_SendRecv_RING 12 1
        span kernel 'void vllm::cross_device_reduce_1stage<half, 2>()' 13 1
    } | document '"distributedInfo":{"rank":3,"world_size":8}' >trace.json
    imports 0 trace.json
    holds "$WORK"'[work | [.collective, .group_size, .bytes, .group]] == [["allgather", 4, 40, "tp"],
        ["allgather", 4, 40, "tp"], ["alltoall", null, 44, null], ["allreduce", null, null, null]]
        and all(work; .event_type == "COMM" and .rank == 3 and .world_size == 8)'
}

@test "a stream's wait says what it waits for" {
    {
        on_host cuda_runtime cudaStreamWaitEvent 1 1 '"correlation":5'
        span cuda_sync 'Stream Wait Event' 2 1 '"stream":20,"correlation":5,"wait_on_stream":7,"wait_on_cuda_event_record_corr_id":4'
        span cuda_sync 'Event Sync' 3 1 '"wait_on_stream":-1,"wait_on_cuda_event_record_corr_id":-1'
    } | document >trace.json
    imports 0 trace.json
    holds '[.events[1:][] | [.launch_cycle, .wait_lane, .wait_correlation]] == [[0, 7, 4], [null, null, null]]'
}

@test "--host adds the ranges and the device's allocator records, and changes nothing else" {
    local record='{"ph":"i","cat":"cpu_instant_event","name":"[memory]","pid":900,"tid":1,"ts":19,"args":{"Device Type":%s,"Device Id":%s,"Total Allocated":512,"Total Reserved":2048}}\n'
    # shellcheck disable=SC2059 # a format
    { model && printf "$record" 1 5 0 -1; } | document >trace.json
    imports 0 trace.json --host
    holds '[.events[] | select(.event_type == "HOST_SPAN") | .category] ==
           ["annotation", "python", "module", "python", "operator", "operator", "operator", "operator"]'
    holds '[.events[] | select(.event_type == "ALLOCATOR_RECORD") | [.core_id, .allocated_bytes, .reserved_bytes, .operator, .step]] ==
           [[0, 512, 2048, "aten::mm", "ProfilerStep#7"]]'
    weir-convert --bare --no-host stream.ndjson | cmp - <(weir-convert --bare trace.json)
}

@test "names, shapes and stacks that never repeat have a ceiling, and lose no work" {
    need_plain_build
    awk 'BEGIN {
        span = "{\"ph\":\"X\",\"cat\":\"%s\",\"name\":\"%s\",\"ts\":%d,\"dur\":%d,\"args\":{%s}}\n"
        printf span, "python_function", sprintf("%0700d", 0), 1, 9999999, "\"a\":1"
        for (n = 1; n <= 70000; n++) {
            printf span, "python_function", "model.py(" n % 300 "): forward", 10 * n, 9, ""
            printf span, "python_function", "block.py(" int(n / 300) "): forward", 10 * n, 8, ""
            printf span, "user_annotation", "request " n, 10 * n + 1, 6, ""
            printf span, "cpu_op", "aten::mm", 10 * n + 2, 4, "\"Input Dims\":[[" n ",1],[1,1]],\"Input type\":[\"float\",\"float\"]"
            printf span, "cuda_runtime", "cudaLaunchKernel", 10 * n + 3, 1, "\"correlation\":" n
            printf span, "kernel", "gemm", 10 * n + 5, 1, "\"correlation\":" n
        }
    }' >trace.json
    (($(peak_kilobytes weir-convert --host --to packed trace.json) < 62000))
    weir-convert trace.json | tail -n 2 >end.ndjson
    imports 0 end.ndjson
    holds '.events[0].operator == "aten::mm" and .events[0].ops == 140000
           and (.notes | contains("distinct annotations") and contains("distinct shapes") and contains("distinct stacks:"))'
}

@test "a numbered annotation around every iteration does not crowd the stacks out" {
    awk 'BEGIN {
        span = "{\"ph\":\"X\",\"cat\":\"%s\",\"name\":\"%s\",\"ts\":%d,\"dur\":%d,\"args\":{\"correlation\":%d}}\n"
        printf span, "python_function", sprintf("%08000d", 0), 1, 9999999, 0
        for (n = 1; n <= 3000; n++) {
            printf span, "user_annotation", "iteration " n, 10 * n, 6, 0
            printf span, "cuda_runtime", "cudaLaunchKernel", 10 * n + 3, 1, n
            printf span, "kernel", "gemm", 10 * n + 5, 1, n
        }
    }' | weir-convert --bare | grep MAC_COMPUTE | sed -n '1p; $p' >ends.ndjson
    holds '. == ["0;iteration 1", "0;iteration #"]' "$(jq -s 'map(.stack[7999:])' ends.ndjson)"
}

# real FILE leaves its events in $output, without their long texts.
real() {
    output=$(weir-convert --bare "$TRACES/kineto/$1.json.gz" | jq -cs '{events: map(del(.stack, .shapes))}')
}

@test "real traces: operators, as TraceLens has them" {
    need_traces
    local by='def time($name): [work | select(.operator == $name).duration] | add;'
    real bert_h100
    holds "$WORK$by"'[([work] | length), time("aten::addmm"), time("aten::_flash_attention_forward"), time("aten::native_layer_norm")] == [61, 197598, 37408, 30912]'
    real qwen_h100
    holds "$WORK$by"'time("aten::mul") == 6752901 and ([work | select(.launch_cycle == null).duration] | [length, add]) == [509, 13741827]'
    real allreduce
    holds "$WORK"'[work | select(.collective == "allreduce" and .group_size == 2)] | [length, (map(.bytes) | add), (map(.duration) | add)] == [15, 306684384, 46762159]'
}

@test "real traces: steps of training, vLLM and SGLang" {
    need_traces
    weir-convert --to packed "$TRACES/kineto/resnet_steps.json.gz" | weir-select --during 'ProfilerStep#101' --type MAC_COMPUTE >step
    imports 0 step
    holds '[.events[].duration] | [length, add] == [870, 93696680]'
    local phases='[.events[] | select(.event_type == "PHASE")]'
    real vllm_decode
    holds "$WORK ($phases | map([.name, .tokens])) == [[\"decode\", 32]] and ([work.graph] | [length, add]) == [434, 421]"
    real sglang_decode
    holds "$phases"' | map([.name, .tokens, .duration]) == [["decode", 32, 10366887]]'
    real sglang_prefill
    holds "$WORK ($phases | map([.name, .tokens])) == [[\"prefill\", 15360]]"'
           and ([work | select(.step and .event_type == "MAC_COMPUTE").duration] | [length, add]) == [521, 492672806]'
    real vllm_b200
    holds "$WORK"'[work | select(.collective == "allreduce").duration] | length == 73 and (add / 100 | round) == 21195'
}
