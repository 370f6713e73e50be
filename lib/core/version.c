#include <rogsure/base.h>

const char *rogsure_version(void)
{
    return RGS_VERSION;
}

int32_t rogsure_abi_version(void)
{
    return ROGSURE_ABI_VERSION;
}
