# shellcheck shell=bash
# shellcheck disable=SC2154  # these come from bats's `run`
# Helpers for the tests that launch MPI programs.

bats_require_minimum_version 1.5.0
load analysis

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_mpi_yield_when_idle=1 # tests start more ranks than they have cores
export ASAN_OPTIONS=detect_leaks=0 # every MPI leaks
REAL=$STAGEMARK_BUILD/bin
DOUBLE=$STAGEMARK_BUILD/test/bin
AWARE=$STAGEMARK_BUILD/test/aware.so
FAULTS=$STAGEMARK_BUILD/test/faults.so
FAKES=$BATS_TEST_DIRNAME/fakes

is_open_mpi() { [[ $("$MPIEXEC" --version 2>&1) =~ Open\ MPI|OpenRTE ]]; }
LAUNCHER=("$MPIEXEC")
! is_open_mpi || LAUNCHER+=(--oversubscribe --bind-to none)

# The double needs no GPU, and an MPI starts faster where it finds none.
use_double() {
    BIN=$DOUBLE PRELOAD=$AWARE ON_GPU=false
    export CUDA_VISIBLE_DEVICES=
    unset CUDA_MPS_PIPE_DIRECTORY
    cd "$BATS_TEST_TMPDIR" || return
}

# Real CUDA where there is a GPU and the build has the toolkit, and otherwise the double.
use_best_gpu() {
    if nvidia-smi -L 2>/dev/null | grep -q '^GPU' && ! grep -q 'CUDA: *not found' "$STAGEMARK_BUILD/toolchain"; then
        BIN=$REAL PRELOAD='' ON_GPU=true
        cd "$BATS_TEST_TMPDIR" || return
    else
        use_double
    fi
}

# launch RANKS PROGRAM [ARGUMENT...] starts $BIN/stagemark-PROGRAM with $PRELOAD.
# Its errors come last: a launcher may put them in the middle of a line of output.
launch() {
    local ranks=$1 program=$2 errors=$BATS_TEST_TMPDIR/errors result=0
    shift 2
    timeout -k 10 300 "${LAUNCHER[@]}" -n "$ranks" ${TEST_CPUS:+taskset -c "$TEST_CPUS"} \
        env LD_PRELOAD="$PRELOAD" "$BIN/stagemark-$program" "$@" </dev/null 2>"$errors" || result=$?
    cat "$errors" >&2
    return "$result"
}

# The same, into out/results.csv; sets $status and $output.
measure() {
    rm -rf out
    run launch "$@" -o out
}

# Those columns' distinct values among the rows that meet a condition, sorted, on one line.
values() {
    cells "${3:-out/results.csv}" "$1" "$2" | LC_ALL=C sort -u | paste -sd ' '
}

count() {
    cells "${2:-out/results.csv}" "$1" bytes | wc -l
}

TIMED='c("status") ~ /^(ok|noisy|timesliced|oversubscribed)$/ && c("median_us") > 0'

# Whether that many rows were verified and timed. A real MPI may lack CUDA support; then the rows of
# the aware route must have been skipped instead, and count too.
all_verified() {
    local fine=$TIMED
    if $ON_GPU && grep -q '^aware_support,no' out/system.csv; then
        fine="(c(\"route\") == \"aware\" ? c(\"status\") == \"skipped\" : $TIMED)"
        [[ $status == [03] ]]
    else
        [ "$status" = 0 ]
    fi && [ "$(count "$fine")" = "$1" ] && [ "$(count 1)" = "$1" ]
}

# Whether the output has exactly one complaint of ours, and that one says this.
# A launcher may put half a line of a table in front of it.
says_once() {
    local complaints
    complaints=$(grep -E 'stagemark[a-z-]*: ' <<<"$output" | grep -vE ': [0-9]+ of |was stopped in')
    [[ $complaints == *"$1"* && $complaints != *$'\n'* ]]
}

# refused STATUS WORDS RANKS PROGRAM [ARGUMENT...]
refused() {
    local expected=$1 words=$2
    shift 2
    run launch "$@"
    [ "$status" = "$expected" ] && says_once "$words"
}

# The processes that match a pattern and that this test started, by the folder that they work in.
our_processes() {
    local pid
    for pid in $(pgrep -f "$1"); do
        [ "$(readlink "/proc/$pid/cwd")" != "$PWD" ] || echo "$pid"
    done
}

# eventually COMMAND...: waits up to a minute for it to succeed.
eventually() {
    local tries
    for ((tries = 0; tries < 600; tries++)); do
        ! "$@" 2>/dev/null || return 0
        sleep 0.1
    done
    return 1
}

none_left() { [ -z "$(our_processes bin/stagemark)" ]; }
