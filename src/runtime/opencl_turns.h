/* Makes threads take turns in a driver that is not thread safe, and lets the loader layer tell the library's
 * calls from the program's. Every OpenCL function that the library calls on shared state or on a stream's
 * queue is routed through here, so no caller can forget. Elsewhere it costs one branch a call. */
#ifndef GRT_RUNTIME_OPENCL_TURNS_H
#define GRT_RUNTIME_OPENCL_TURNS_H

#include <stdbool.h>

/* Set, if at all, before any device is opened. */
extern bool cl_turns_needed, cl_calls_watched;
void cl_turn_begin(void);
void cl_turn_end(void);
/* While calls are watched: whether this thread is inside one of the library's. */
bool cl_call_is_own(void);

#define IN_TURN(call)                                                                                        \
    __extension__({                                                                                          \
        bool turn_marked = cl_turns_needed | cl_calls_watched;                                               \
        if (turn_marked) cl_turn_begin();                                                                    \
        __auto_type turn_result = call;                                                                      \
        if (turn_marked) cl_turn_end();                                                                      \
        turn_result;                                                                                         \
    })

#define clBuildProgram(...) IN_TURN(clBuildProgram(__VA_ARGS__))
#define clCloneKernel(...) IN_TURN(clCloneKernel(__VA_ARGS__))
#define clCreateBuffer(...) IN_TURN(clCreateBuffer(__VA_ARGS__))
#define clCreateCommandQueue(...) IN_TURN(clCreateCommandQueue(__VA_ARGS__))
#define clCreateContext(...) IN_TURN(clCreateContext(__VA_ARGS__))
#define clCreateKernel(...) IN_TURN(clCreateKernel(__VA_ARGS__))
#define clCreateKernelsInProgram(...) IN_TURN(clCreateKernelsInProgram(__VA_ARGS__))
#define clCreateProgramWithIL(...) IN_TURN(clCreateProgramWithIL(__VA_ARGS__))
#define clCreateProgramWithSource(...) IN_TURN(clCreateProgramWithSource(__VA_ARGS__))
#define clCreateSubBuffer(...) IN_TURN(clCreateSubBuffer(__VA_ARGS__))
#define clEnqueueBarrierWithWaitList(...) IN_TURN(clEnqueueBarrierWithWaitList(__VA_ARGS__))
#define clEnqueueCopyBuffer(...) IN_TURN(clEnqueueCopyBuffer(__VA_ARGS__))
#define clEnqueueFillBuffer(...) IN_TURN(clEnqueueFillBuffer(__VA_ARGS__))
#define clEnqueueMarkerWithWaitList(...) IN_TURN(clEnqueueMarkerWithWaitList(__VA_ARGS__))
#define clEnqueueNDRangeKernel(...) IN_TURN(clEnqueueNDRangeKernel(__VA_ARGS__))
#define clEnqueueReadBuffer(...) IN_TURN(clEnqueueReadBuffer(__VA_ARGS__))
#define clEnqueueReadBufferRect(...) IN_TURN(clEnqueueReadBufferRect(__VA_ARGS__))
#define clEnqueueWriteBuffer(...) IN_TURN(clEnqueueWriteBuffer(__VA_ARGS__))
#define clEnqueueWriteBufferRect(...) IN_TURN(clEnqueueWriteBufferRect(__VA_ARGS__))
#define clFinish(...) IN_TURN(clFinish(__VA_ARGS__))
#define clFlush(...) IN_TURN(clFlush(__VA_ARGS__))
#define clGetEventInfo(...) IN_TURN(clGetEventInfo(__VA_ARGS__))
#define clGetEventProfilingInfo(...) IN_TURN(clGetEventProfilingInfo(__VA_ARGS__))
#define clGetExtensionFunctionAddressForPlatform(...)                                                        \
    IN_TURN(clGetExtensionFunctionAddressForPlatform(__VA_ARGS__))
#define clGetKernelArgInfo(...) IN_TURN(clGetKernelArgInfo(__VA_ARGS__))
#define clGetKernelInfo(...) IN_TURN(clGetKernelInfo(__VA_ARGS__))
#define clGetKernelWorkGroupInfo(...) IN_TURN(clGetKernelWorkGroupInfo(__VA_ARGS__))
#define clGetMemObjectInfo(...) IN_TURN(clGetMemObjectInfo(__VA_ARGS__))
#define clGetProgramBuildInfo(...) IN_TURN(clGetProgramBuildInfo(__VA_ARGS__))
#define clGetProgramInfo(...) IN_TURN(clGetProgramInfo(__VA_ARGS__))
#define clReleaseCommandQueue(...) IN_TURN(clReleaseCommandQueue(__VA_ARGS__))
#define clReleaseEvent(...) IN_TURN(clReleaseEvent(__VA_ARGS__))
#define clReleaseKernel(...) IN_TURN(clReleaseKernel(__VA_ARGS__))
#define clReleaseMemObject(...) IN_TURN(clReleaseMemObject(__VA_ARGS__))
#define clReleaseProgram(...) IN_TURN(clReleaseProgram(__VA_ARGS__))
#define clRetainCommandQueue(...) IN_TURN(clRetainCommandQueue(__VA_ARGS__))
#define clRetainEvent(...) IN_TURN(clRetainEvent(__VA_ARGS__))
#define clRetainKernel(...) IN_TURN(clRetainKernel(__VA_ARGS__))
#define clRetainMemObject(...) IN_TURN(clRetainMemObject(__VA_ARGS__))
#define clRetainProgram(...) IN_TURN(clRetainProgram(__VA_ARGS__))
#define clSetKernelArg(...) IN_TURN(clSetKernelArg(__VA_ARGS__))
#define clWaitForEvents(...) IN_TURN(clWaitForEvents(__VA_ARGS__))

#endif
