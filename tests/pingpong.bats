#!/usr/bin/env bats
# The pair benchmarks and the copies, on real CUDA where there is a GPU.

load mpi
setup() { use_best_gpu; }

# Below a word, odd, one chunk, and several chunks with a remainder.
SIZES=(--sizes "1,7,3000,64K,1500001" -i 6)

@test "pingpong verifies every size on all six routes" {
    measure 2 pingpong-cpu "${SIZES[@]}"
    all_verified 5
    measure 2 pingpong-aware "${SIZES[@]}"
    all_verified 10
    [ "$(values 1 route)" = "aware ipc" ]
    measure 2 pingpong-staged "${SIZES[@]}"
    all_verified 15
    [ "$(values 1 route)" = "pipelined shared staged" ]
    [ "$(values 1 host_memory)" = pinned ]
    [ "$(count 'c("tuning") ~ /^chunk=[0-9]+ signal=[cg]pu$/')" = 10 ]
}

@test "the chunk search finds a far better size that lies behind a worse one" {
    # Each chunk from 512 KiB is held up, so from the first guess of 1 MiB the nearest gain lies upwards.
    export FAULT=delay FAULT_DELAY=50000000 FAULT_FROM=524288
    PRELOAD=$FAULTS measure 2 pingpong-staged --route pipelined --sizes 4M -i 1 --time 60
    all_verified 1
    [[ $(values 1 tuning) =~ ^chunk=([0-9]+) ]]
    [ "${BASH_REMATCH[1]}" -lt 524288 ]
}

@test "the window tests verify every route, and count their bytes as OSU does" {
    measure 2 pingpong-aware --test bibandwidth -W 5 "${SIZES[@]}"
    all_verified 10
    measure 2 pingpong-staged --test bibandwidth -W 70 --sizes 1,3000,300000 -i 2
    all_verified 9
    [ "$(count '(c("gb_per_s") * c("median_us") * 1000 / c("bytes") - 2)^2 < 1e-8')" = 9 ]
    measure 2 pingpong-staged --test bandwidth --buffers 3 --chunk 4K --sizes 1,3000,20000 -i 2
    all_verified 9
    [ "$(values 1 window)/$(values 1 buffers)" = 64/3 ]
    [ "$(count '(c("gb_per_s") * c("median_us") * 1000 / c("bytes") - 1)^2 < 1e-8')" = 9 ]
}

@test "every kind of memory can be measured" {
    measure 2 pingpong-cpu --memory pinned "${SIZES[@]}"
    all_verified 5
    measure 2 pingpong-staged --memory managed --host-memory pageable "${SIZES[@]}"
    all_verified 10
    [ "$(values 1 route)/$(values 1 memory)/$(values 1 host_memory)" = "pipelined staged/managed/pageable" ]
    measure 2 pingpong-staged --memory async "${SIZES[@]}"
    all_verified 15
}

@test "--add-one returns every double raised by one" {
    measure 2 pingpong-cpu --add-one --sizes 8,80000 -i 3
    all_verified 2
    measure 2 pingpong-staged --add-one --sizes 8,800000 -i 3
    all_verified 6
    [ "$(values 1 add_one)" = yes ]
}

@test "the copies are verified, and --trace sees their direction" {
    measure 1 copy --trace "${SIZES[@]}"
    all_verified 20
    [ "$(values 1 route)" = "d2d d2h duplex h2d" ]
    [ "$(values 'c("route") == "d2d"' path)" = direct ]
    [ "$(values 'c("route") == "d2h"' path)" = "staged through the host" ]
}

@test "the check kernel finds one flipped bit deep inside a large message, and names its byte" {
    for bytes in 100000 3000008; do
        PRELOAD=$FAULTS FAULT=flip FAULT_BYTES=$bytes measure 2 pingpong-staged --route staged --sizes $bytes
        [ "$status" = 1 ]
        grep -q "wrong data at byte $((bytes / 2)) " out/results.csv
    done
}
