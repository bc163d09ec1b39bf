// Touches the MPI's shared-memory buffers, whose page faults would otherwise be timed.
#pragma once

#include "common/route.h"

// Collective between this rank and its peers.
void prime_mpi_buffers(const team_t *team, const peers_t *peers);
