#include "common/priming.h"

#include "common/guard.h"

// 8 MiB in all, which goes four times round UCX's ring of buffers.
enum { BLOCK_BYTES = 4096, BLOCK_STRIDE = BLOCK_BYTES + 64, BLOCKS = 16, EXCHANGES = 128 };

// A strided message cannot be copied from process to process, so it fills whole buffers wherever
// the MPI's eager limit lies.
void prime_mpi_buffers(const team_t *team, int peer) {
    // Static, since freeing a large block changes what malloc costs inside a timed MPI_Allreduce.
    static char sent[BLOCKS * BLOCK_STRIDE], received[BLOCKS * BLOCK_STRIDE];
    MPI_Datatype strided;
    MPI_CHECK(PMPI_Type_vector(BLOCKS, BLOCK_BYTES, BLOCK_STRIDE, MPI_BYTE, &strided));
    MPI_CHECK(PMPI_Type_commit(&strided));
    for (int i = 0; i < EXCHANGES; i++) {
        MPI_CHECK(PMPI_Sendrecv(sent, 1, strided, peer, 0, received, 1, strided, peer, 0,
                                team->comm, MPI_STATUS_IGNORE));
        guard_beat();
    }
    MPI_CHECK(PMPI_Type_free(&strided));
}
