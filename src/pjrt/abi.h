/* The part of PJRT's binary interface that the plug-in uses, at version 0.115.
 *
 * PJRT's own header comes only with very large packages. Structs and fields have its names, so that a test
 * can compare the layouts. A struct ends with the last field that we use, and its handles point to our types.
 */
#ifndef GRT_PJRT_ABI_H
#define GRT_PJRT_ABI_H

#include <graphrt/types.h>

#include <stdbool.h>

enum { PJRT_API_MAJOR = 0, PJRT_API_MINOR = 115 };

enum {
    PJRT_Error_Code_INVALID_ARGUMENT = 3,
    PJRT_Error_Code_RESOURCE_EXHAUSTED = 8,
    PJRT_Error_Code_UNIMPLEMENTED = 12,
    PJRT_Error_Code_INTERNAL = 13,
};

enum {
    PJRT_Buffer_Type_PRED = 1,
    PJRT_Buffer_Type_S8 = 2,
    PJRT_Buffer_Type_S16 = 3,
    PJRT_Buffer_Type_S32 = 4,
    PJRT_Buffer_Type_S64 = 5,
    PJRT_Buffer_Type_U8 = 6,
    PJRT_Buffer_Type_U16 = 7,
    PJRT_Buffer_Type_U32 = 8,
    PJRT_Buffer_Type_U64 = 9,
    PJRT_Buffer_Type_F16 = 10,
    PJRT_Buffer_Type_F32 = 11,
    PJRT_Buffer_Type_F64 = 12,
    PJRT_Buffer_Type_BF16 = 13,
    PJRT_Buffer_Type_C64 = 14,
    PJRT_Buffer_Type_C128 = 15,
};

enum { PJRT_Buffer_MemoryLayout_Type_Tiled = 0 };
enum { PJRT_NamedValue_kInt64List = 2 };

struct pjrt_buffer;
struct pjrt_client;
struct pjrt_device;
struct pjrt_event;
struct pjrt_executable;

#define PJRT_HEAD                                                                                            \
    size_t struct_size;                                                                                      \
    void *extension_start

struct PJRT_Error {
    const struct PJRT_Error_FunctionTable *vtable;
};

struct PJRT_Error_FunctionTable {
    size_t struct_size;
    size_t instance_size;
    void *extension_start;
    void (*destroy)(struct PJRT_Error *);
    void (*message)(const struct PJRT_Error *, const char **, size_t *);
    int (*get_code)(const struct PJRT_Error *);
    void (*for_each_payload)(const struct PJRT_Error *, void *, void *);
};

struct PJRT_Memory {
    const struct PJRT_Memory_FunctionTable *vtable;
};

struct PJRT_Memory_FunctionTable {
    PJRT_HEAD;
    size_t instance_struct_size;
    void *(*get_user_data)(struct PJRT_Memory *, const void *);
    void (*set_user_data)(struct PJRT_Memory *, const void *, void *, void (*)(void *));
};

struct PJRT_NamedValue {
    PJRT_HEAD;
    const char *name;
    size_t name_size;
    int type;
    const int64_t *int64_array_value;
    size_t value_size;
};

struct PJRT_Program {
    PJRT_HEAD;
    const char *code;
    size_t code_size;
    const char *format;
    size_t format_size;
};

struct PJRT_Buffer_MemoryLayout_Tiled {
    PJRT_HEAD;
    const int64_t *minor_to_major;
    size_t minor_to_major_size;
    const int64_t *tile_dims;
    const size_t *tile_dim_sizes;
    size_t num_tiles;
};

struct PJRT_Buffer_MemoryLayout {
    PJRT_HEAD;
    struct PJRT_Buffer_MemoryLayout_Tiled tiled;
    int type;
};

struct PJRT_ExecuteOptions {
    PJRT_HEAD;
    void *send_callbacks;
    void *recv_callbacks;
    size_t num_send_ops;
    size_t num_recv_ops;
    int launch_id;
    const int64_t *non_donatable_input_indices;
    size_t num_non_donatable_input_indices;
};

struct PJRT_LogicalDeviceIds {
    int replica;
    int partition;
};

struct PJRT_Api_Version {
    PJRT_HEAD;
    int major_version;
    int minor_version;
};

/* The callback owns the error, which is NULL after a success. */
typedef void (*pjrt_ready_callback)(struct PJRT_Error *, void *);
typedef void (*pjrt_deleter)(void *);

/* X(slot in the function table, name, fields of its arguments) for each call that is implemented. */
/* clang-format off */
#define PJRT_CALLS(X) \
    X(0, Error_Destroy, struct PJRT_Error *error;) \
    X(1, Error_Message, const struct PJRT_Error *error; const char *message; size_t message_size;) \
    X(2, Error_GetCode, const struct PJRT_Error *error; int code;) \
    X(4, Plugin_Attributes, const struct PJRT_NamedValue *attributes; size_t num_attributes;) \
    X(5, Event_Destroy, struct pjrt_event *event;) \
    X(6, Event_IsReady, struct pjrt_event *event; bool is_ready;) \
    X(7, Event_Error, struct pjrt_event *event;) \
    X(8, Event_Await, struct pjrt_event *event;) \
    X(9, Event_OnReady, struct pjrt_event *event; pjrt_ready_callback callback; void *user_arg;) \
    X(10, Client_Create, const void *create_options; size_t num_options; void *kv_get_callback; \
      void *kv_get_user_arg; void *kv_put_callback; void *kv_put_user_arg; struct pjrt_client *client;) \
    X(12, Client_PlatformName, struct pjrt_client *client; const char *platform_name; \
      size_t platform_name_size;) \
    X(13, Client_ProcessIndex, struct pjrt_client *client; int process_index;) \
    X(14, Client_PlatformVersion, struct pjrt_client *client; const char *platform_version; \
      size_t platform_version_size;) \
    X(15, Client_Devices, struct pjrt_client *client; struct pjrt_device *const *devices; \
      size_t num_devices;) \
    X(16, Client_AddressableDevices, struct pjrt_client *client; \
      struct pjrt_device *const *addressable_devices; size_t num_addressable_devices;) \
    X(17, Client_LookupDevice, struct pjrt_client *client; int id; struct pjrt_device *device;) \
    X(18, Client_LookupAddressableDevice, struct pjrt_client *client; int local_hardware_id; \
      struct pjrt_device *addressable_device;) \
    X(19, Client_AddressableMemories, struct pjrt_client *client; \
      struct PJRT_Memory *const *addressable_memories; size_t num_addressable_memories;) \
    X(20, Client_Compile, struct pjrt_client *client; const struct PJRT_Program *program; \
      const char *compile_options; size_t compile_options_size; struct pjrt_executable *executable;) \
    X(21, Client_DefaultDeviceAssignment, struct pjrt_client *client; int num_replicas; int num_partitions; \
      size_t default_assignment_size; int *default_assignment;) \
    X(22, Client_BufferFromHostBuffer, struct pjrt_client *client; const void *data; int type; \
      const int64_t *dims; size_t num_dims; const int64_t *byte_strides; size_t num_byte_strides; \
      int host_buffer_semantics; struct pjrt_device *device; struct PJRT_Memory *memory; \
      struct PJRT_Buffer_MemoryLayout *device_layout; struct pjrt_event *done_with_host_buffer; \
      struct pjrt_buffer *buffer;) \
    X(23, DeviceDescription_Id, struct pjrt_device *device_description; int id;) \
    X(24, DeviceDescription_ProcessIndex, struct pjrt_device *device_description; int process_index;) \
    X(25, DeviceDescription_Attributes, struct pjrt_device *device_description; size_t num_attributes; \
      const void *attributes;) \
    X(26, DeviceDescription_Kind, struct pjrt_device *device_description; const char *device_kind; \
      size_t device_kind_size;) \
    X(27, DeviceDescription_DebugString, struct pjrt_device *device_description; const char *debug_string; \
      size_t debug_string_size;) \
    X(28, DeviceDescription_ToString, struct pjrt_device *device_description; const char *to_string; \
      size_t to_string_size;) \
    X(29, Device_GetDescription, struct pjrt_device *device; struct pjrt_device *device_description;) \
    X(30, Device_IsAddressable, struct pjrt_device *device; bool is_addressable;) \
    X(31, Device_LocalHardwareId, struct pjrt_device *device; int local_hardware_id;) \
    X(32, Device_AddressableMemories, struct pjrt_device *device; struct PJRT_Memory *const *memories; \
      size_t num_memories;) \
    X(33, Device_DefaultMemory, struct pjrt_device *device; struct PJRT_Memory *memory;) \
    X(34, Device_MemoryStats, struct pjrt_device *device; int64_t bytes_in_use; int64_t peak_bytes_in_use; \
      bool peak_bytes_in_use_is_set; int64_t num_allocs; bool num_allocs_is_set; \
      int64_t largest_alloc_size; bool largest_alloc_size_is_set; int64_t bytes_limit; \
      bool bytes_limit_is_set; int64_t bytes_reserved; bool bytes_reserved_is_set; \
      int64_t peak_bytes_reserved; bool peak_bytes_reserved_is_set; int64_t bytes_reservable_limit; \
      bool bytes_reservable_limit_is_set; int64_t largest_free_block_bytes; \
      bool largest_free_block_bytes_is_set; int64_t pool_bytes; bool pool_bytes_is_set; \
      int64_t peak_pool_bytes; bool peak_pool_bytes_is_set;) \
    X(35, Memory_Id, struct PJRT_Memory *memory; int id;) \
    X(36, Memory_Kind, struct PJRT_Memory *memory; const char *kind; size_t kind_size;) \
    X(37, Memory_DebugString, struct PJRT_Memory *memory; const char *debug_string; \
      size_t debug_string_size;) \
    X(38, Memory_ToString, struct PJRT_Memory *memory; const char *to_string; size_t to_string_size;) \
    X(39, Memory_AddressableByDevices, struct PJRT_Memory *memory; struct pjrt_device *const *devices; \
      size_t num_devices;) \
    X(40, Executable_Destroy, struct pjrt_executable *executable;) \
    X(41, Executable_Name, struct pjrt_executable *executable; const char *executable_name; \
      size_t executable_name_size;) \
    X(42, Executable_NumReplicas, struct pjrt_executable *executable; size_t num_replicas;) \
    X(43, Executable_NumPartitions, struct pjrt_executable *executable; size_t num_partitions;) \
    X(44, Executable_NumOutputs, struct pjrt_executable *executable; size_t num_outputs;) \
    X(47, Executable_OutputMemoryKinds, struct pjrt_executable *executable; size_t num_outputs; \
      const char *const *memory_kinds; const size_t *memory_kind_sizes;) \
    X(50, LoadedExecutable_Destroy, struct pjrt_executable *executable;) \
    X(51, LoadedExecutable_GetExecutable, struct pjrt_executable *loaded_executable; \
      struct pjrt_executable *executable;) \
    X(52, LoadedExecutable_AddressableDevices, struct pjrt_executable *executable; \
      struct pjrt_device *const *addressable_devices; size_t num_addressable_devices;) \
    X(53, LoadedExecutable_Delete, struct pjrt_executable *executable;) \
    X(54, LoadedExecutable_IsDeleted, struct pjrt_executable *executable; bool is_deleted;) \
    X(55, LoadedExecutable_Execute, struct pjrt_executable *executable; \
      const struct PJRT_ExecuteOptions *options; struct pjrt_buffer *const *const *argument_lists; \
      size_t num_devices; size_t num_args; struct pjrt_buffer **const *output_lists; \
      struct pjrt_event **device_complete_events; struct pjrt_device *execute_device;) \
    X(58, Buffer_Destroy, struct pjrt_buffer *buffer;) \
    X(59, Buffer_ElementType, struct pjrt_buffer *buffer; int type;) \
    X(60, Buffer_Dimensions, struct pjrt_buffer *buffer; const int64_t *dims; size_t num_dims;) \
    X(61, Buffer_UnpaddedDimensions, struct pjrt_buffer *buffer; const int64_t *unpadded_dims; \
      size_t num_dims;) \
    X(62, Buffer_DynamicDimensionIndices, struct pjrt_buffer *buffer; const size_t *dynamic_dim_indices; \
      size_t num_dynamic_dims;) \
    X(64, Buffer_OnDeviceSizeInBytes, struct pjrt_buffer *buffer; size_t on_device_size_in_bytes;) \
    X(65, Buffer_Device, struct pjrt_buffer *buffer; struct pjrt_device *device;) \
    X(66, Buffer_Memory, struct pjrt_buffer *buffer; struct PJRT_Memory *memory;) \
    X(67, Buffer_Delete, struct pjrt_buffer *buffer;) \
    X(68, Buffer_IsDeleted, struct pjrt_buffer *buffer; bool is_deleted;) \
    X(69, Buffer_CopyToDevice, struct pjrt_buffer *buffer; struct pjrt_device *dst_device; \
      struct pjrt_buffer *dst_buffer;) \
    X(70, Buffer_ToHostBuffer, struct pjrt_buffer *src; const struct PJRT_Buffer_MemoryLayout *host_layout; \
      void *dst; size_t dst_size; struct pjrt_event *event;) \
    X(71, Buffer_IsOnCpu, struct pjrt_buffer *buffer; bool is_on_cpu;) \
    X(72, Buffer_ReadyEvent, struct pjrt_buffer *buffer; struct pjrt_event *event;) \
    X(73, Buffer_UnsafePointer, struct pjrt_buffer *buffer; uintptr_t buffer_pointer;) \
    X(90, Executable_OutputElementTypes, struct pjrt_executable *executable; const int *output_types; \
      size_t num_output_types;) \
    X(91, Executable_OutputDimensions, struct pjrt_executable *executable; size_t num_outputs; \
      const int64_t *dims; const size_t *dim_sizes;) \
    X(92, Buffer_CopyToMemory, struct pjrt_buffer *buffer; struct PJRT_Memory *dst_memory; \
      struct pjrt_buffer *dst_buffer;) \
    X(97, Memory_Kind_Id, struct PJRT_Memory *memory; int kind_id;) \
    X(117, LoadedExecutable_GetDeviceAssignment, struct pjrt_executable *executable; \
      const char *serialized_bytes; size_t serialized_bytes_size; void *serialized_device_assignment; \
      pjrt_deleter serialized_device_assignment_deleter;) \
    X(128, Device_GetAttributes, struct pjrt_device *device; const void *attributes; size_t num_attributes; \
      void *device_attributes; pjrt_deleter attributes_deleter;) \
    X(130, LoadedExecutable_AddressableDeviceLogicalIds, struct pjrt_executable *executable; \
      const struct PJRT_LogicalDeviceIds *addressable_device_logical_ids; \
      size_t num_addressable_device_logical_ids;)

/* X(slot, name) for the calls that succeed and have nothing to do. */
#define PJRT_IDLE_CALLS(X) \
    X(3, Plugin_Initialize) X(11, Client_Destroy) X(113, Client_UpdateGlobalProcessInfo) \
    X(132, Error_ForEachPayload)

/* X(slot, name) for the calls that JAX's users can reach and that are refused by name. */
#define PJRT_REFUSED_CALLS(X) \
    X(45, Executable_SizeOfGeneratedCodeInBytes) X(46, Executable_GetCostAnalysis) \
    X(48, Executable_OptimizedProgram) X(49, Executable_Serialize) X(56, Executable_DeserializeAndLoad) \
    X(74, Buffer_IncreaseExternalReferenceCount) X(93, Client_CreateViewOfDeviceBuffer) \
    X(95, Client_TopologyDescription) X(96, Executable_GetCompiledMemoryStats)
/* clang-format on */

#define PJRT_DECLARE_ARGUMENTS(slot, name, fields)                                                           \
    struct PJRT_##name##_Args {                                                                              \
        PJRT_HEAD;                                                                                           \
        fields                                                                                               \
    };
PJRT_CALLS(PJRT_DECLARE_ARGUMENTS)

enum { PJRT_SLOT_COUNT = 138 };

struct PJRT_Api {
    PJRT_HEAD;
    struct PJRT_Api_Version pjrt_api_version;
    struct PJRT_Error *(*slots[PJRT_SLOT_COUNT])(void *arguments);
};

GRT_API const struct PJRT_Api *GetPjrtApi(void);

#endif
