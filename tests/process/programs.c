#include "programs.h"

struct ending run_to_success(const char *program, const char *first, const char *second) {
    struct ending ending =
        run_program((const char *[]){path_beside_program(program), first, second, NULL}, NULL);
    if (ending.status != 0)
        fail_msg("%s %s ended with status %d:\n%s%s", program, first, ending.status, ending.output,
                 ending.errors);
    return ending;
}
