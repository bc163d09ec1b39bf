// Preloaded, this makes MPI misbehave in MPI_Send, MPI_Isend and MPI_Allreduce.
//
//   FAULT        flip, swap, stale, short, overrun (data); hang, crash, kill, error; delay
//   FAULT_CALL   only in this call, such as Isend
//   FAULT_BYTES  only in messages of this size
//   FAULT_FROM   only in messages of this size or more
//   FAULT_RANK   only on this rank of the job
//   FAULT_PEER   only towards this rank of the job
//   FAULT_AFTER  let so many such messages pass first
//   FAULT_COUNT  and then spoil only so many
//   FAULT_DELAY  nanoseconds
#include <mpi.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static struct {
    const char *kind, *call;
    long bytes, from, rank, peer, after, count, delay;
    long seen;
} fault;

static long setting(const char *name, long otherwise) {
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : otherwise;
}

__attribute__((constructor)) static void read_settings(void) {
    fault.kind = getenv("FAULT") ? getenv("FAULT") : "none";
    fault.call = getenv("FAULT_CALL");
    fault.bytes = setting("FAULT_BYTES", -1);
    fault.from = setting("FAULT_FROM", 0);
    fault.rank = setting("FAULT_RANK", -1);
    fault.peer = setting("FAULT_PEER", -1);
    fault.after = setting("FAULT_AFTER", 0);
    fault.count = setting("FAULT_COUNT", 1L << 60);
    fault.delay = setting("FAULT_DELAY", 0);
}

static bool is(const char *kind) {
    return strcmp(fault.kind, kind) == 0;
}

static int rank_in_job(MPI_Comm comm, int rank) {
    MPI_Group group, world;
    int translated;
    PMPI_Comm_group(comm, &group);
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
    PMPI_Group_translate_ranks(group, 1, &rank, world, &translated);
    PMPI_Group_free(&group);
    PMPI_Group_free(&world);
    return translated;
}

static bool strikes(const char *call, long bytes, MPI_Comm comm, int peer) {
    int rank;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if ((fault.call && strcmp(fault.call, call) != 0) || bytes < fault.from ||
        (fault.bytes >= 0 && bytes != fault.bytes) || (fault.rank >= 0 && rank != fault.rank) ||
        (fault.peer >= 0 && rank_in_job(comm, peer) != fault.peer))
        return false;
    fault.seen++;
    return fault.seen > fault.after && fault.seen - fault.after <= fault.count;
}

static long nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000L + now.tv_nsec;
}

static void disrupt(void) {
    if (is("delay"))
        for (long end = nanoseconds() + fault.delay; nanoseconds() < end;)
            continue;
    else if (is("crash") || is("kill"))
        raise(is("kill") ? SIGKILL : SIGSEGV);
    else
        while (is("hang"))
            pause();
}

// A spoiled message needs a buffer that outlives its request; the oldest of many is reused.
static char *copy_of(const void *data, int bytes) {
    static char *copies[256];
    static size_t next;
    char **copy = &copies[next++ % 256];
    free(*copy);
    *copy = malloc(bytes);
    return memcpy(*copy, data, bytes);
}

static const void *spoil(const void *data, int *bytes) {
    static char *first;
    disrupt();
    if (is("short")) {
        --*bytes;
    } else if (is("stale")) {
        first = first ? first : memcpy(malloc(*bytes), data, *bytes);
        return first;
    } else if (is("flip")) {
        char *copy = copy_of(data, *bytes);
        copy[*bytes / 2] ^= 0x10;
        return copy;
    } else if (is("swap")) {
        char *copy = copy_of(data, *bytes);
        memcpy(copy, (const char *)data + 8, 8);
        memcpy(copy + 8, data, 8);
        return copy;
    }
    return data;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int MPI_Send(const void *data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm) {
    if (type == MPI_BYTE && !is("overrun") && strikes("Send", count, comm, peer)) {
        if (is("error"))
            return MPI_ERR_BUFFER;
        data = spoil(data, &count);
    }
    return PMPI_Send(data, count, type, peer, tag, comm);
}

int MPI_Isend(const void *data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
              MPI_Request *request) {
    if (type == MPI_BYTE && strikes("Isend", count, comm, peer))
        data = spoil(data, &count);
    return PMPI_Isend(data, count, type, peer, tag, comm, request);
}

int MPI_Recv(void *data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
             MPI_Status *status) {
    int result = PMPI_Recv(data, count, type, peer, tag, comm, status);
    if (is("overrun") && strikes("Recv", count, comm, peer))
        ((char *)data)[count] ^= 1;
    return result;
}

int MPI_Allreduce(const void *from, void *to, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
    int unit, result = PMPI_Allreduce(from, to, count, type, op, comm);
    PMPI_Type_size(type, &unit);
    if (strikes("Allreduce", (long)count * unit, comm, 0)) {
        disrupt();
        if (is("flip"))
            ((char *)to)[(size_t)(count - 1) * unit] ^= 1;
    }
    return result;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
