#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "memory/image.h"
#include "program/program.h"
#include "sequence.h"

static ferry_status add_uses(ferry_sequence *sequence, const ferry_command *command)
{
    if (command->kind == FERRY_COMMAND_FILL)
        return ferry_sequence_add_use(sequence, command->fill.dst.memory);
    if (command->kind == FERRY_COMMAND_COPY) {
        FERRY_TRY(ferry_sequence_add_use(sequence, command->copy.dst.memory));
        return ferry_sequence_add_use(sequence, command->copy.src.memory);
    }
    const ferry_plugin_launch *request = &command->launch.request;
    for (size_t i = 0; i < request->arg_count; i++)
        if (request->args[i].kind == FERRY_ARG_PTR)
            FERRY_TRY(ferry_sequence_add_use(sequence, request->args[i].memory));
    return FERRY_OK;
}

static size_t launch_bytes(const ferry_plugin_launch *request)
{
    size_t bytes = request->arg_count * (sizeof *request->args + sizeof(ferry_image *));
    for (size_t i = 0; i < request->arg_count; i++)
        bytes += request->args[i].kind == FERRY_ARG_VALUE ? request->args[i].bytes : 0;
    return bytes;
}

static void keep_launch(ferry_step *step)
{
    ferry_plugin_launch *request = &step->command.launch.request;
    step->images = (ferry_image **)(void *)(step->args + request->arg_count);
    char *values = (char *)(step->images + request->arg_count);
    for (size_t i = 0; i < request->arg_count; i++) {
        ferry_plugin_arg *arg = &step->args[i];
        *arg = request->args[i];
        if (arg->kind == FERRY_ARG_VALUE) {
            arg->value = memcpy(values, arg->value, arg->bytes);
            values += arg->bytes;
        } else if (arg->kind == FERRY_ARG_IMAGE) {
            ferry_image *image = ferry_image_of(&step->command.launch.given[i]);
            image->holders++;
            step->images[step->image_count++] = image;
        }
    }
    request->args = step->args;
    step->command.launch.given = NULL;
    ferry_program_retain(step->command.launch.kernel->program);
}

static ferry_status add_step(ferry_sequence *sequence, const ferry_command *command)
{
    FERRY_TRY(add_uses(sequence, command));
    bool is_launch = command->kind == FERRY_COMMAND_LAUNCH;
    ferry_step *step =
        malloc(sizeof *step + (is_launch ? launch_bytes(&command->launch.request) : 0));
    if (!step)
        return ferry_fail_no_memory();
    *step = (ferry_step){.command = *command};
    if (is_launch)
        keep_launch(step);
    *sequence->end = step;
    sequence->end = &step->next;
    sequence->step_count++;
    return FERRY_OK;
}

ferry_status ferry_sequence_record(ferry_queue *queue, const ferry_command *command)
{
    ferry_sequence *sequence = queue->recording;
    if (command->kind == FERRY_COMMAND_COPY &&
        (!command->copy.dst.memory || !command->copy.src.memory))
        return ferry_queue_refuse_recording("a copy with ordinary memory or another device's");
    ferry_status status = add_step(sequence, command);
    sequence->lost_a_step |= status != FERRY_OK;
    return status;
}

void ferry_sequence_release_steps(ferry_sequence *sequence)
{
    while (sequence->steps) {
        ferry_step *step = sequence->steps;
        sequence->steps = step->next;
        if (step->command.kind == FERRY_COMMAND_LAUNCH)
            ferry_program_release(step->command.launch.kernel->program);
        for (size_t i = 0; i < step->image_count; i++)
            ferry_image_release(step->images[i]);
        free(step);
    }
}
