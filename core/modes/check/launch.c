/* A checked launch: one at a time on a device, and waited for, so that what goes wrong is its own.
 */
#include "base/error.h"
#include "base/log.h"
#include "checker.h"
#include "program/program.h"

static ferry_status run_and_wait(ferry_plugin_queue *queue, const ferry_kernel *kernel,
                                 const ferry_plugin_launch *request)
{
    const ferry_plugin *plugin = kernel->program->device->plugin;
    ferry_plugin_launch reaching_report = *request;
    reaching_report.indirect = true;
    /* On a CPU a fault may end the process, and this is then the last word. */
    ferry_log(FERRY_LOG_DEBUG, "FERRY_CHECK: running kernel '%s'", kernel->name);
    ferry_status status = plugin->launch(queue, &reaching_report);
    if (status == FERRY_OK)
        status = plugin->queue_finish(queue);
    if (status != FERRY_OK)
        return ferry_fail(status, "FERRY_CHECK: in kernel '%s': %s", kernel->name,
                          ferry_last_error());
    return FERRY_OK;
}

static ferry_status run_checked(ferry_checker *checker, ferry_plugin_queue *queue,
                                const ferry_command *command)
{
    const ferry_kernel *kernel = command->launch.kernel;
    const ferry_plugin_launch *request = &command->launch.request;
    ferry_check_outcome outcome = {0};
    FERRY_TRY(ferry_device_check(checker->device));
    FERRY_TRY(ferry_checker_send_facts(checker, command));
    FERRY_TRY(ferry_device_note(checker->device, run_and_wait(queue, kernel, request)));
    FERRY_TRY(ferry_checker_read_outcome(checker, &outcome));
    ferry_status guards = ferry_checker_verify_guards(checker, kernel, request);
    if (guards == FERRY_OK)
        guards = ferry_checker_verify_held(checker, kernel, request);
    if (guards != FERRY_ERR_DEVICE_LOST)
        FERRY_TRY(ferry_checker_explain(kernel, request, &outcome));
    return guards;
}

ferry_status ferry_checker_submit(ferry_queue *queue, const ferry_command *command)
{
    const ferry_device *device = queue->device;
    if (command->kind != FERRY_COMMAND_LAUNCH)
        return ferry_command_dispatch(device->plugin, queue->handle, command);
    /* The library's own kernels follow no stored address. */
    if (command->launch.request.indirect)
        ferry_checker_values(command->launch.kernel, &command->launch.request);
    FERRY_TRY(device->plugin->queue_finish(queue->handle));
    pthread_mutex_lock(&device->checker->lock);
    ferry_status status = run_checked(device->checker, queue->handle, command);
    pthread_mutex_unlock(&device->checker->lock);
    return status;
}
