/* host PLUGIN SCENE: loads a plug-in that uses the library, and unloads it with its work unfinished. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* On a thread, so that thread-local destructors run after the dlclose. */
static void *use_plugin(void *data) {
    char **argv = data;
    void *plugin = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
    int (*act)(const char *scene) = plugin ? (int (*)(const char *))dlsym(plugin, "act") : NULL;
    if (act && act(argv[2]) == 0 && dlclose(plugin) == 0) return NULL;
    const char *why = dlerror();
    puts(why ? why : "the scene failed");
    exit(EXIT_FAILURE);
}

int main(int argc, char **argv) {
    for (int round = 0; argc == 3 && round < 2; round++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, use_plugin, argv) != 0) return EXIT_FAILURE;
        pthread_join(thread, NULL);
        /* Time for the unfinished work to call back into code that is gone, if it does. */
        usleep(100000);
    }
    return argc == 3 ? EXIT_SUCCESS : EXIT_FAILURE;
}
