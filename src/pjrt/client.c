#include "pjrt/device.h"

static pthread_mutex_t client_lock = PTHREAD_MUTEX_INITIALIZER;
static struct pjrt_client the_client;

static grtError_t list_devices(struct pjrt_client *client) {
    int count;
    TRY(noted(grtGetDeviceCount(&count)));
    client->devices = NEW_ARRAY(struct pjrt_device *, (size_t)count);
    client->memories = NEW_ARRAY(struct PJRT_Memory *, (size_t)count);
    if (!client->devices || !client->memories) return FAIL_NO_MEMORY();
    for (int id = 0; id < count; id++) {
        TRY(device_describe(id, &client->devices[id]));
        client->count++;
        client->memories[id] = &client->devices[id]->memory;
        client->devices[id]->as_list = &client->devices[id];
        client->devices[id]->memory_list = &client->memories[id];
    }
    return grtSuccess;
}

grtError_t client_get(struct pjrt_client **client) {
    pthread_mutex_lock(&client_lock);
    grtError_t error = the_client.count ? grtSuccess : list_devices(&the_client);
    if (error != grtSuccess) {
        while (the_client.count)
            heap_free(the_client.devices[--the_client.count]);
        heap_free(the_client.devices);
        heap_free(the_client.memories);
        the_client = (struct pjrt_client){0};
    }
    pthread_mutex_unlock(&client_lock);
    *client = &the_client;
    return error;
}

grtError_t client_device(const struct pjrt_client *client, int id, struct pjrt_device **device) {
    REQUIRE(id >= 0 && (size_t)id < client->count, "there is no device %d; there are %zu", id, client->count);
    *device = client->devices[id];
    return grtSuccess;
}

PJRT_CALL(Client_Create) {
    return client_get(&args->client);
}

PJRT_CALL(Client_PlatformName) {
    ANSWER_TEXT(platform_name, "graphrt");
    return grtSuccess;
}

PJRT_CALL(Client_PlatformVersion) {
    ANSWER_TEXT(platform_version, "libgraphrt " PLUGIN_VERSION);
    return grtSuccess;
}

PJRT_CALL(Client_ProcessIndex) {
    args->process_index = 0;
    return grtSuccess;
}

PJRT_CALL(Client_Devices) {
    args->devices = args->client->devices;
    args->num_devices = args->client->count;
    return grtSuccess;
}

PJRT_CALL(Client_AddressableDevices) {
    args->addressable_devices = args->client->devices;
    args->num_addressable_devices = args->client->count;
    return grtSuccess;
}

PJRT_CALL(Client_AddressableMemories) {
    args->addressable_memories = args->client->memories;
    args->num_addressable_memories = args->client->count;
    return grtSuccess;
}

PJRT_CALL(Client_LookupDevice) {
    return client_device(args->client, args->id, &args->device);
}

PJRT_CALL(Client_LookupAddressableDevice) {
    return client_device(args->client, args->local_hardware_id, &args->addressable_device);
}

PJRT_CALL(Client_DefaultDeviceAssignment) {
    REQUIRE(args->default_assignment_size <= args->client->count, "%zu devices are needed, and there are %zu",
            args->default_assignment_size, args->client->count);
    for (size_t i = 0; i < args->default_assignment_size; i++)
        args->default_assignment[i] = (int)i;
    return grtSuccess;
}
