#!/usr/bin/env bats
# stagemark run, over the double.

load mpi
setup() {
    use_double
    export MPS_LOG=$PWD/mps.log
}

drive() {
    LD_PRELOAD=$PRELOAD PATH=$FAKES:$PATH run "$BIN/stagemark" run "$@"
}

@test "a run measures every route, in turns, keeps the diagnosis and reports" {
    drive --only pingpong --launches 2 -m 8:16 --label '=a "run"' -o out
    [ "$status" = 0 ]
    [ "$(values "$TIMED" route)" = "aware host ipc pipelined shared staged" ]
    [ "$(values 'c("route") == "staged"' host_memory)" = "pageable pinned" ]
    [ "$(cells out/results.csv 'c("route") ~ /host|aware/ && c("bytes") == 8' launch | paste -sd ' ')" = "1 1 2 2" ]
    [ "$(values 1 label)" = "\"'=a \"\"run\"\"\"" ]
    [[ $(head -n 1 out/diagnosis.txt) == "CUDA-aware MPI works here"* ]]
    grep -q '^state,complete' out/system.csv
    [ "$(values 1 reference out/overhead.csv)" = aware ]
    [ -s out/report.html ] && [ ! -e out/last-launch ] && [ ! -e mps.log ]
}

@test "ranks that share a GPU get a private MPS daemon, which is stopped afterwards" {
    GPU_DOUBLE_COUNT=1 drive --quick --only halo,allreduce,copy --np 3 -m 8:8 -o out
    [ "$status" = 0 ]
    [ "$(count 'c("status") == "timesliced"')" = 0 ]
    [ "$(values 'c("benchmark") != "copy"' ranks)" = 3 ]
    [ "$(cut -d ' ' -f 1 mps.log | paste -sd ' ')" = "start quit" ]
    grep -q 'before this run started MPS' out/diagnosis.txt
    [ ! -e "$(awk '/^start/ { print $2 }' mps.log)" ]
}

@test "what would crash is skipped, and the rest is measured against pinned staging" {
    PRELOAD=
    drive --quick --only pingpong -m 8:8 -o out
    [ "$status" = 0 ]
    [[ $output == *"skipped: the aware route. CUDA-aware MPI does not work here"* ]]
    [ "$(values 1 route)" = "host ipc pipelined shared staged" ]
    [[ $(values 1 reference out/overhead.csv) == staged* ]]
}

@test "without a GPU the host route is measured into a new folder" {
    GPU_DOUBLE_COUNT=0 drive --quick --only bandwidth,copy -m 8:64
    [ "$status" = 0 ]
    [[ $output == *results/reference* ]]
    [ "$(values "$TIMED" route results/*/results.csv)" = host ]
}

@test "a run carries on past a benchmark that crashes, and fails at the end" {
    PRELOAD="$AWARE $FAULTS"
    FAULT=crash FAULT_CALL=Isend FAULT_BYTES=32 drive --quick --only halo,allreduce -m 8:32 -o out
    [ "$status" = 1 ]
    [[ $output == *"failed: halo: rank "?" crashed in halo, route host, 32 B"* ]]
    [ "$(values "$TIMED" benchmark)" = "allreduce halo" ]
    [ -s out/failures.log ] && [ -s out/report.html ]
}

@test "the cause of a failure is found behind the launcher's tag" {
    is_open_mpi || skip "this is a flag of Open MPI"
    PRELOAD=$FAULTS
    GPU_DOUBLE_COUNT=0 FAULT=crash FAULT_CALL=Isend FAULT_BYTES=32 drive --launcher "$MPIEXEC --tag-output" --quick --only halo -m 8:32 -o out
    [ "$status" = 1 ]
    [[ $output == *"failed: halo: rank "?" crashed in halo, route host, 32 B"* ]]
}

@test "a program's sweeps share a launch, and those after one that crashes get another" {
    PRELOAD=$FAULTS
    export GPU_DOUBLE_COUNT=0
    drive --quick --only pingpong,bandwidth,bibandwidth -m 4K:4K -o whole
    [ "$(grep -c '^launch' <<<"$output")" = 1 ]
    [ "$(values "$TIMED" benchmark whole/results.csv)" = "bandwidth bibandwidth pingpong" ]

    # Only the bandwidth test's reply has one byte.
    FAULT=crash FAULT_BYTES=1 drive --quick --only pingpong,bandwidth,bibandwidth -m 4K:4K --label kept -o out
    [ "$status" = 1 ]
    [ "$(grep -c '^launch' <<<"$output")" = 2 ]
    [ "$(cells out/results.csv "$TIMED" benchmark | paste -sd ' ')" = "pingpong bibandwidth" ]
    [ "$(values 'c("status") == "crashed"' benchmark)/$(values 1 label)" = bandwidth/kept ]
    run ! grep sweeps_begun out/system.csv
}

@test "variants take turns with their own variables, and are compared" {
    GPU_DOUBLE_COUNT=0 drive --only pingpong --launches 2 -m 8:8 --variant 'plain:' --variant 'other one:UCX_A=1 "UCX_B=x y"' -o out
    [ "$status" = 0 ]
    [ "$(sed -n 's/^launch . of 2: \(.*\):.*/\1/p' <<<"$output" | paste -sd '|')" = "plain|other one|other one|plain" ]
    grep -q '^env.UCX_B,x y' 'out/other one/system.csv'
    run ! grep '^env.UCX_B' out/plain/system.csv
    grep -rq UCX_B out/*.html
}

@test "a variant that leaves Open MPI without a transport is told the cure" {
    is_open_mpi || skip "this is a setting of Open MPI"
    GPU_DOUBLE_COUNT=0 drive --quick --only pingpong -m 8:8 --variant plain: --variant 'cut:OMPI_MCA_pml=ob1 OMPI_MCA_btl=self' -o out
    [ "$status" = 1 ]
    [[ $output == *"failed: cut: pingpong-cpu: "*"Add one to its btl setting"* ]]
    [ "$(count "$TIMED" out/plain/results.csv)" = 1 ]
}

@test "a launcher that garbles Open MPI's explanation is said to have lost it" {
    printf '#!/bin/sh\necho "ORTE_ERROR_LOG: Out of resource in file orte/util/show_help.c at line 501" >&2\nexit 1\n' >garbling
    chmod +x garbling
    drive --launcher ./garbling -o out
    [ "$status" = 3 ]
    [[ $output == *"Open MPI stopped and lost its explanation"* ]]
}

@test "an interrupted run keeps its results, and stops its ranks and its daemon" {
    FAULT=hang FAULT_CALL=Isend FAULT_BYTES=32 GPU_DOUBLE_COUNT=1 LD_PRELOAD="$AWARE $FAULTS" PATH=$FAKES:$PATH \
        "$BIN/stagemark" run --only halo -m 8:32 -o out &>log 3>&- &
    eventually grep -q ',2,1,16,1,' out/last-launch/results.csv
    kill -TERM $!
    wait $! || true
    [ "$(values "$TIMED" bytes)" = "16 8" ]
    grep -q '^state,partial' out/system.csv
    grep -q quit mps.log
    eventually none_left
}

@test "bad usage is refused before anything is launched" {
    mkdir out && echo precious >out/results.csv
    for words in "-o out" "--launcher nonesuch" "--variant a:" "--variant a: --variant a:" "--variant a: --variant b:X" "--variant ../a: --variant b:" "--only nothing" "-m 4G"; do
        read -ra arguments <<<"$words"
        drive "${arguments[@]}"
        [ "$status" = 2 ]
        [ "${#lines[@]}" = 1 ]
    done
    [ "$(find . -type f -exec cat {} +)" = precious ]
}

@test "srun is given its own flags, and the user's rank count is taken over" {
    # shellcheck disable=SC2016
    printf '#!/bin/sh\n[ "$1" = --version ] && echo slurm 24.05 && exit\necho "$*" >>calls; exit 1\n' >srun
    chmod +x srun
    drive --launcher "./srun -p 'big gpu' -n 8" -o out
    [ "$status" = 3 ]
    [[ $(cat calls) == "-p big gpu --kill-on-bad-exit=1 --cpu-bind=none --distribution=cyclic -n 2 /"* ]]
}
