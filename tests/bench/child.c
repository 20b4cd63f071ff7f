#include "child.h"

#include "sample.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

void *shared_with_children(size_t bytes) {
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) sample_fail("no host memory for %zu bytes", bytes);
    return memory;
}

void run_in_child(void (*work)(const struct options *), const struct options *options, const char *purpose) {
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        work(options);
        exit(EXIT_SUCCESS);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0)
        sample_fail("the process that %s failed", purpose);
}
