#!/usr/bin/env bats
# An MPI that delivers the wrong thing must never yield a timing.

load mpi
setup() {
    use_double
    PRELOAD="$AWARE $FAULTS"
    export FAULT_BYTES=4096 OMPI_MCA_odls_base_sigkill_timeout=0
}

# Only the spoiled size is wrong, on these routes, and it has no timing.
caught() {
    [ "$status" = 1 ] && says_once "wrong data" && [ "$(values 'c("status") == "wrong"' route)" = "$1" ] &&
        [ "$(values 'c("status") == "wrong"' bytes)" = 4096 ] && [ "$(count 'c("bytes") == 64 && !('"$TIMED)")" = 0 ] &&
        [ "$(count 'c("status") == "wrong" && (c("median_us") c("min_us") c("first_us") c("gb_per_s") c("samples")) != ""')" = 0 ]
}

@test "a flipped byte, swapped words, a stale buffer and a short message are caught on the host" {
    for fault in flip swap stale short; do
        FAULT=$fault measure 2 pingpong-cpu --sizes 64,4096
        caught host
    done
    grep -q 'wrong data at byte 4095' out/results.csv
}

@test "and in device memory, behind staging too" {
    for fault in flip swap stale short; do
        FAULT=$fault measure 2 halo --route aware,staged,pipelined --sizes 64,4096 -i 3
        caught "aware pipelined staged"
    done
}

@test "a write past the end is caught" {
    FAULT=overrun measure 2 pingpong-cpu --sizes 64,4096
    caught host
    grep -q 'wrong data at byte 4096' out/results.csv
}

@test "one bad message inside a window is caught, though later ones overwrite it when timed" {
    # With no time for calibration, the verification follows the first window.
    FAULT=flip FAULT_AFTER=$((64 + 17)) FAULT_COUNT=1 measure 2 pingpong-cpu --test bandwidth --sizes 64,4096 -i 1 -x 0 --time 0.001
    caught host
    grep -q 'of buffer 17' out/results.csv
}

@test "a fault that sets in among the timed operations is caught" {
    for fault in flip stale; do
        FAULT=$fault FAULT_AFTER=500 measure 2 pingpong-cpu --sizes 64,4096 -i 1000
        caught host
    done
}

@test "one wrong element of an allreduce on one rank is caught" {
    FAULT=flip FAULT_RANK=2 measure 3 allreduce --algorithm mpi --sizes 64,4096 -i 2
    caught "aware host staged"
    [[ $output == *"rank 2 on "* ]]
}
