/* Turns ops into OpenCL commands, or does them on the host. */
#include "runtime/op/op.h"

#include "runtime/module/binder.h"

enum { STAGING_BYTES = 16 << 20 };

enum transfer { DOWNLOAD, UPLOAD };

static struct pitched moved(struct pitched side, size_t x, size_t y, size_t z) {
    side.first.address += z * side.slice_pitch + y * side.row_pitch + x;
    return side;
}

static grtError_t transfer_box(enum transfer way, const struct pitched *device, const struct pitched *host,
                               grtExtent extent, cl_command_queue queue, cl_bool blocking, cl_event *done) {
    cl_mem buffer = device->first.allocation->buffer;
    size_t offset = location_buffer_offset(device->first);
    void *memory = host->first.address;
    if (extent.height == 1 && way == UPLOAD)
        return CL(clEnqueueWriteBuffer, queue, buffer, blocking, offset, extent.width, memory, 0, NULL, done);
    if (extent.height == 1)
        return CL(clEnqueueReadBuffer, queue, buffer, blocking, offset, extent.width, memory, 0, NULL, done);

    const size_t origin[3] = {offset, 0, 0}, start[3] = {0},
                 region[3] = {extent.width, extent.height, extent.depth};
    if (way == UPLOAD)
        return CL(clEnqueueWriteBufferRect, queue, buffer, blocking, origin, start, region, device->row_pitch,
                  device->slice_pitch, host->row_pitch, host->slice_pitch, memory, 0, NULL, done);
    return CL(clEnqueueReadBufferRect, queue, buffer, blocking, origin, start, region, device->row_pitch,
              device->slice_pitch, host->row_pitch, host->slice_pitch, memory, 0, NULL, done);
}

static grtError_t transfer(enum transfer way, const struct pitched *device, const struct pitched *host,
                           grtExtent extent, cl_command_queue queue, cl_bool blocking, cl_event *done) {
    if (!device->first.allocation->device->quirks[QUIRK_NO_RECT_TRANSFERS])
        return transfer_box(way, device, host, extent, queue, blocking, done);
    for (size_t row = 0, rows = extent.height * extent.depth; row < rows; row++) {
        size_t y = row % extent.height, z = row / extent.height;
        struct pitched device_row = moved(*device, 0, y, z), host_row = moved(*host, 0, y, z);
        TRY(transfer_box(way, &device_row, &host_row, make_grtExtent(extent.width, 1, 1), queue, blocking,
                         row + 1 == rows ? done : NULL));
    }
    return grtSuccess;
}

static grtError_t enqueue_copy(const struct copy *copy, cl_command_queue queue, cl_event *done) {
    if (copy->direction == grtMemcpyHostToDevice)
        return transfer(UPLOAD, &copy->to, &copy->from, copy->extent, queue, CL_FALSE, done);
    if (copy->direction == grtMemcpyDeviceToHost)
        return transfer(DOWNLOAD, &copy->from, &copy->to, copy->extent, queue, CL_FALSE, done);
    struct location to = copy->to.first, from = copy->from.first;
    return CL(clEnqueueCopyBuffer, queue, from.allocation->buffer, to.allocation->buffer,
              location_buffer_offset(from), location_buffer_offset(to), copy->extent.width, 0, NULL, done);
}

grtError_t op_enqueue(const struct op *op, cl_command_queue queue, cl_event *done) {
    if (op->as_kernel) op = op->as_kernel;
    if (op->kind == OP_KERNEL) return call_enqueue(&op->kernel, queue, done);
    if (op->kind == OP_COPY) return enqueue_copy(&op->copy, queue, done);
    const struct fill *fill = &op->fill;
    return CL(clEnqueueFillBuffer, queue, fill->to.first.allocation->buffer, &fill->pattern,
              fill->pattern_bytes, location_buffer_offset(fill->to.first), fill->row_bytes, 0, NULL, done);
}

static void fill_host(const struct fill *fill) {
    for (size_t row = 0; row < fill->rows; row++)
        for (size_t at = 0; at < fill->row_bytes; at += fill->pattern_bytes)
            memcpy(fill->to.first.address + row * fill->to.row_pitch + at, &fill->pattern,
                   fill->pattern_bytes);
}

static void copy_host(const struct copy *copy) {
    for (size_t z = 0; z < copy->extent.depth; z++)
        for (size_t y = 0; y < copy->extent.height; y++)
            memmove(moved(copy->to, 0, y, z).first.address, moved(copy->from, 0, y, z).first.address,
                    copy->extent.width);
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static grtError_t pass_piece(struct pitched to, struct pitched from, grtExtent piece, char *staging) {
    struct pitched host = {{staging, NULL}, piece.width, piece.width * piece.height};
    TRY(transfer(DOWNLOAD, &from, &host, piece, from.first.allocation->device->service_queue, CL_TRUE, NULL));
    cl_command_queue queue = to.first.allocation->device->service_queue;
    TRY(transfer(UPLOAD, &to, &host, piece, queue, CL_TRUE, NULL));
    /* A blocking write only promises that the host memory may be reused. */
    return queue_finish(queue);
}

static grtError_t copy_through_host(const struct copy *copy) {
    grtExtent extent = copy->extent;
    size_t width = smaller(extent.width, STAGING_BYTES), rows = smaller(extent.height, STAGING_BYTES / width);
    char *staging = NEW_ARRAY(char, width *rows);
    grtError_t error = staging ? grtSuccess : FAIL_NO_MEMORY();
    for (size_t z = 0; z < extent.depth; z++)
        for (size_t y = 0; y < extent.height; y += rows)
            for (size_t x = 0; x < extent.width && error == grtSuccess; x += width) {
                grtExtent piece = {smaller(width, extent.width - x), smaller(rows, extent.height - y), 1};
                error = pass_piece(moved(copy->to, x, y, z), moved(copy->from, x, y, z), piece, staging);
            }
    heap_free(staging);
    return error;
}

grtError_t op_run_on_host(const struct op *op) {
    if (!op->device) {
        if (op->kind == OP_FILL)
            fill_host(&op->fill);
        else
            copy_host(&op->copy);
        return grtSuccess;
    }
    if (op->kind == OP_COPY && op->copy.direction == grtMemcpyDeviceToDevice &&
        !device_reaches(op->device, op->copy.from.first.allocation))
        return copy_through_host(&op->copy);
    TRY(op_enqueue(op, op->device->service_queue, NULL));
    return queue_finish(op->device->service_queue);
}
