// Touches the MPI's shared-memory buffers, whose page faults would otherwise be timed.
#pragma once

#include "common/team.h"

// Collective between this rank and `peer`.
void prime_mpi_buffers(const team_t *team, int peer);
