// Chunking, with both ends of a shared lane in one process; and the double that it relies on.
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/routes/lane.h"
#include "tests/double/double.h"
#include "tests/unit/unit.h"

enum { CAPACITY = 16384, MESSAGES = 40, LARGEST = 50000, ROOM = MESSAGES * LARGEST };

static device_t device;
static char *sent, *received, *slots;

static int open_device(void **state) {
    (void)state;
    GPU_CHECK(gpu.select(0));
    device_open(&device);
    return gpu.allocate(GPU_DEVICE, ROOM, (void **)&sent) ||
           gpu.allocate(GPU_DEVICE, ROOM, (void **)&received) ||
           gpu.allocate(GPU_PINNED, CAPACITY, (void **)&slots);
}

TEST(the_doubles_memory_faults_and_its_work_waits) {
    pid_t child = fork();
    if (child == 0) {
        signal(SIGSEGV, SIG_DFL);
        _exit(*(volatile char *)sent);
    }
    int ending;
    assert_int_equal(waitpid(child, &ending, 0), child);
    assert_true(WIFSIGNALED(ending) && WTERMSIG(ending) == SIGSEGV);

    *slots = 1;
    assert_null(gpu.copy(device.down, slots, sent, 1));
    assert_null(gpu.stream_wait(device.up));
    assert_int_equal(*slots, 1);
    assert_null(gpu.stream_wait(device.down));
    assert_int_equal(*slots, 0);
    assert_non_null(gpu.copy(device.down, slots, sent, CAPACITY + 1));
}

TEST(any_sizes_in_any_chunks_arrive_whole_while_the_counters_wrap) {
    unsigned short seed[3] = {7, 8, 9};
    static lane_t lanes[2];
    for (int end = 0; end < 2; end++) {
        lanes[end] = (lane_t){.outgoing = end == 0,
                              .slots = slots,
                              .capacity = CAPACITY,
                              .copied = device_counter(&device, end ? device.up : device.down)};
        lanes[end].begun = lanes[end].passed_on = lanes[end].ended = lanes[end].copies =
            *lanes[end].copied.word = UINT32_MAX - 500;
    }
    lanes[0].peer_copied = lanes[1].copied.word;
    lanes[1].peer_copied = lanes[0].copied.word;

    for (int round = 0; round < 60; round++) {
        transfer_t transfers[2][MESSAGES] = {0};
        size_t chunk = 256 + nrand48(seed) % 8000, count = 1 + nrand48(seed) % MESSAGES, total = 0;
        for (size_t i = 0; i < count; i++) {
            size_t bytes = 1 + nrand48(seed) % (i % 2 ? LARGEST : 300);
            for (int end = 0; end < 2; end++) {
                transfers[end][i] =
                    (transfer_t){.data = (end ? received : sent) + total, .bytes = bytes};
                transfer_queue_push(&lanes[end].waiting, &transfers[end][i]);
            }
            total += bytes;
        }
        char *source = gpu_double_alias(sent);
        for (size_t i = 0; i < total; i++)
            source[i] = (char)nrand48(seed);
        for (int end = 0; end < 2; end++)
            lane_set_chunk(&lanes[end], (chunking_t){chunk, round % 3 == 0}, count);
        // Each end in turn is much the slower.
        while (!transfers[0][count - 1].done || !transfers[1][count - 1].done)
            lane_progress(&lanes[(nrand48(seed) % 10 == 0) ^ (round % 2)]);
        assert_memory_equal(gpu_double_alias(received), source, total);
    }
    assert_true(lanes[0].ended < UINT32_MAX - 500);
    lane_close(&lanes[0]);
    lane_close(&lanes[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_doubles_memory_faults_and_its_work_waits),
        cmocka_unit_test(any_sizes_in_any_chunks_arrive_whole_while_the_counters_wrap)};
    return cmocka_run_group_tests(tests, open_device, NULL);
}
