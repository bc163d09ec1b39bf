#!/usr/bin/env bats
# What all benchmarks share: the sweep, the output, provenance and placement.

load mpi
setup() { use_double; }

@test "--csv has the contract's columns and consistent statistics" {
    launch 2 pingpong-cpu -m 1:4K --csv --label 'a run' >table.csv
    [[ $(head -n 1 table.csv) == label,benchmark,route,memory,host_memory,link,ranks,nodes,bytes,launch,samples,median_us,ci_low_us,ci_high_us,min_us,mean_us,p99_us,first_us,gb_per_s,status,* ]]
    [ "$(cells table.csv 1 bytes | paste -sd ' ')" = "1 2 4 8 16 32 64 128 256 512 1024 2048 4096" ]
    [ "$(count 'c("samples") >= 10 && c("min_us") <= c("ci_low_us") && c("ci_low_us") <= c("median_us") && c("median_us") <= c("ci_high_us") && c("first_us") > 0 && c("label") == "a run"' table.csv)" = 13 ]
    [ "$(count 'c("status") == "ok" && (c("ci_high_us") > 1.0201 * c("median_us") || c("ci_low_us") < 0.9799 * c("median_us"))' table.csv)" = 0 ]
}

@test "-i fixes the samples, and too few have no interval" {
    measure 2 pingpong-cpu --sizes 8 -i 5 -x 0
    [ "$(values 1 samples)/$(values 1 ci_low_us)" = 5/ ]
    [ "$(values 1 status)" != ok ]
}

@test "--then begins a sweep with options of its own, which keeps the label" {
    measure 2 pingpong-staged --route staged --sizes 8 -i 3 --label one --then --route staged --host-memory pageable --sizes 16 -i 4 \
        --then --test bandwidth --route shared --sizes 32 -i 5 --label two
    [ "$status" = 0 ]
    for expected in "bytes 8 16 32" "samples 3 4 5" "label one one two" "host_memory pinned pageable pinned" \
        "benchmark pingpong pingpong bandwidth"; do
        [ "${expected%% *} $(cells out/results.csv "$TIMED" "${expected%% *}" | paste -sd ' ')" = "$expected" ]
    done
    grep -q '^state,complete' out/system.csv
    refused 2 "a pingpong has no window" 2 pingpong-cpu --test bandwidth --then -W 4
    refused 2 "unexpected argument 'stray'" 2 pingpong-cpu stray --then --sizes 8
}

@test "device memory that MPI was given is not freed before the launch's last sweep" {
    export GPU_DOUBLE_MIB=24 # room for one sweep's buffers
    measure 2 pingpong-aware --route ipc --sizes 4M -i 1 --then --route aware --sizes 4M -i 1
    all_verified 2
    refused 3 "not enough device memory" 2 pingpong-aware --route aware --sizes 4M -i 1 --then --route ipc --sizes 4M -i 1
}

@test "the mean of the slowest rank is given for collectives, whichever rank that is" {
    PRELOAD=$FAULTS FAULT=delay FAULT_DELAY=2000000 FAULT_RANK=1 measure 2 allreduce --route host --sizes 64 -i 5
    [ "$(count 'c("rank_mean_us") >= 2000 && c("rank_mean_us") <= c("mean_us")')" = 1 ]
    measure 2 pingpong-cpu --sizes 64 -i 5
    [ "$(count "$TIMED"' && c("rank_mean_us") == ""')" = 1 ]
}

@test "a delay in each send shows as half the round trip, and as one message of a window" {
    # A lower bound that no machine can beat, and the ratio of two definitions: no speed is asserted.
    export FAULT=delay FAULT_DELAY=200000
    PRELOAD=$FAULTS
    measure 2 pingpong-cpu --sizes 8 -i 10
    [ "$(count 'c("min_us") >= 200')" = 1 ]
    FAULT_RANK=0 measure 2 pingpong-cpu --test bandwidth -W 8 --sizes 8 -i 10
    [ "$(count 'c("min_us") >= 200')" = 1 ]
}

@test "UCX's ring of shared buffers takes its page faults before anything is timed" {
    is_open_mpi && "$(dirname "$MPIEXEC")/ompi_info" --parsable | grep -q '^mca:pml:ucx' || skip "this needs Open MPI with UCX"
    export OMPI_MCA_pml=ucx OMPI_MCA_pml_ucx_tls=any OMPI_MCA_pml_ucx_devices=any UCX_TLS=sm,self
    PRELOAD=$STAGEMARK_BUILD/test/page_faults.so measure 2 pingpong-cpu --sizes 4K -i 600
    all_verified 1
    # Untouched, they take over a hundred.
    [ "$(awk '/^page faults in sends/ && $NF < 64' <<<"$output" | wc -l)" = 2 ]
}

@test "points are visited in interleaved rounds, smallest first, inside NVTX ranges" {
    GPU_DOUBLE_RANGES=$PWD/ranges launch 1 copy --route d2h,d2d --sizes 8,1K
    [ "$(head -n 5 ranges | paste -sd '|')" = "copy, route d2h, 8 B|copy, route d2d, 8 B|copy, route d2h, 1 KiB|copy, route d2d, 1 KiB|copy, route d2h, 8 B" ]
}

@test "provenance has the machine and the allow-listed variables, and no secrets" {
    UCX_LOG_LEVEL=error UCX_MY_TOKEN=hunter2 AWS_SECRET=hunter2 SLURM_JWT=hunter2 measure 2 pingpong-staged --sizes 8 -i 1
    for key in format_version,1 commit command time host cpu gpu driver cuda mps mpi mpi_library,/ rank.1 env.UCX_LOG_LEVEL,error state,complete; do
        grep -q "^$key" out/system.csv
    done
    run ! grep -r hunter2 out
}

@test "the link follows the GPUs' identity, not their numbers" {
    measure 2 pingpong-staged --sizes 8 -i 1
    [ "$(values 1 link)" = pcie ]
    GPU_DOUBLE_NVLINK=1 measure 2 pingpong-staged --sizes 8 -i 1 --select-gpu after-init
    [ "$(values 1 link)" = nvlink ]
    # Each rank sees only a "GPU 0", as under cgroups.
    one=(env GPU_DOUBLE_COUNT=1 "$BIN/stagemark-pingpong-staged" --sizes 8 -i 1 -o apart)
    "${LAUNCHER[@]}" -n 1 "${one[@]}" : -n 1 env GPU_DOUBLE_FIRST=1 "${one[@]}"
    [ "$(values 1 link apart/results.csv)" = pcie ]
}

@test "ranks on one GPU without MPS are marked, and the table says that no interconnect was measured" {
    GPU_DOUBLE_COUNT=1 measure 2 halo --sizes 8 -i 1
    [ "$(values 'c("route") != "host"' link)/$(values 'c("route") != "host"' status)" = same-gpu/timesliced ]
    [ "$(count 'c("route") == "host" && c("status") != "timesliced"')" = 1 ]
    [[ $output == *"no interconnect was measured"* ]]
}

@test "ranks on one core are marked oversubscribed" {
    TEST_CPUS=$(cut -d, -f1 <<<"$CPUS") measure 2 pingpong-cpu --sizes 8 -i 2
    [ "$(values 1 status)" = oversubscribed ]
}

@test "on an MPI without CUDA, aware ends with an explanation and the other routes still run" {
    PRELOAD=
    measure 2 pingpong-aware --sizes 8,1M -i 1
    [ "$status" = 3 ]
    says_once "this MPI is not CUDA-aware"
    [[ $output != *Segmentation* ]]
    [ "$(values 'c("status") == "skipped"' route)/$(values "$TIMED" route)" = aware/ipc ]
    measure 2 allreduce --sizes 8 -i 1
    [ "$status" = 0 ]
    [ "$(values 'c("status") == "skipped"' route)" = aware ]
    refused 3 "not CUDA-aware" 2 pingpong-aware --route aware --memory managed --sizes 8
}

@test "--trace gives the path at each size, or says why not" {
    AWARE_CHUNK=131072 measure 2 pingpong-aware --trace --sizes 8,1M -i 1
    [ "$(values 'c("route") == "aware" && c("bytes") > 8' path)" = "staged through the host in 128 KiB chunks" ]
    [ "$(values 'c("route") == "ipc"' path)" = direct ]
    GPU_DOUBLE_NO_CUPTI=1 measure 2 pingpong-aware --trace --sizes 8 -i 1
    [ "$(values 1 path)" = "not observed: CUPTI is missing" ]
}

@test "--pairs all measures each pair once, and concurrent adds the total" {
    measure 4 pingpong-staged --pairs all --route shared --sizes 8 -i 2
    all_verified 6
    [ "$(values 1 pair)" = "0-1 0-2 0-3 1-2 1-3 2-3" ]
    [ "$(values 'c("link") == "same-gpu"' pair)" = "0-2 1-3" ]
    measure 4 pingpong-cpu --pairs concurrent --test bandwidth --sizes 1K -i 2
    all_verified 3
    [ "$(values 1 pair)" = "0-2 1-3 total" ]
    [ "$(count 'c("pair") == "total" && (c("gb_per_s") * c("median_us") * 1000 / c("bytes") - 2)^2 < 1e-8')" = 1 ]
}
