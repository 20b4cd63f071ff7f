/* The long form of the differential test. */
#include "campaign.h"

#include <stdlib.h>

static bool read_number(const char *text, unsigned long *number) {
    char *end;
    *number = strtoul(text, &end, 10);
    return end != text && !*end;
}

int main(int argc, char **argv) {
    unsigned long first;
    unsigned long last;
    unsigned long graph = 0;
    if (argc < 3 || argc > 4 || !read_number(argv[1], &first) || !read_number(argv[2], &last) ||
        (argc == 4 && !read_number(argv[3], &graph))) {
        fprintf(stderr,
                "usage: differential FIRST_SEED LAST_SEED [GRAPH]\n"
                "Compares generated graphs with raw OpenCL, bit for bit. A seed has %d graphs.\n",
                GRAPHS_PER_SEED);
        return 2;
    }
    /* Outside a test, CMocka prints a failed assertion only when it is told to abort. */
    setenv("CMOCKA_TEST_ABORT", "1", 0);
    int status = announce_device();
    if (status) return status;
    struct tally tally = {0};
    for (unsigned long seed = first; seed <= last; seed++) {
        printf("seed %lu\n", seed);
        fflush(stdout);
        run_seed(seed, (unsigned)graph, argc == 4 ? (unsigned)graph : GRAPHS_PER_SEED - 1, &tally);
    }
    tally_print(&tally);
    return tally.wrong || tally.unfused;
}
