#include "plugin_util.h"

const ferry_host *host;

void attach_host(const ferry_host *services)
{
    if (!host)
        host = services;
}
