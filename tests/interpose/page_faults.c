// Preloaded, this reports how many page faults a rank took inside MPI_Send.
#include <mpi.h>
#include <stdio.h>
#include <sys/resource.h>

static long faults_in_sends;

static long faults_so_far(void) {
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_minflt;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int MPI_Send(const void *data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm) {
    long before = faults_so_far();
    int result = PMPI_Send(data, count, type, peer, tag, comm);
    faults_in_sends += faults_so_far() - before;
    return result;
}

int MPI_Finalize(void) {
    fprintf(stderr, "page faults in sends: %ld\n", faults_in_sends);
    return PMPI_Finalize();
}
