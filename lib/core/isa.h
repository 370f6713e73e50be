/* Run-time choice of vector instructions.
 *
 * A file listed in meson's `kernel_sources` is compiled once per instruction set:
 *     header:  RGS_DECLARE_KERNEL(float, rgs_dot, (const float *a, const float *b, int64_t n));
 *     source:  float RGS_KERNEL(rgs_dot)(const float *a, const float *b, int64_t n) { ... }
 *     caller:  RGS_DISPATCH(context->isa, rgs_dot)(a, b, n) */
#ifndef RGS_CORE_ISA_H
#define RGS_CORE_ISA_H

typedef enum rgs_isa { RGS_ISA_BASELINE, RGS_ISA_AVX2, RGS_ISA_AVX512 } rgs_isa;

#ifndef RGS_ISA_SUFFIX
#define RGS_ISA_SUFFIX _baseline
#endif
#define RGS_PASTE(a, b) a##b
#define RGS_EXPAND_PASTE(a, b) RGS_PASTE(a, b)
#define RGS_KERNEL(name) RGS_EXPAND_PASTE(name, RGS_ISA_SUFFIX)

#define RGS_DECLARE_KERNEL(type, name, parameters) \
    type name##_baseline parameters, name##_avx2 parameters, name##_avx512 parameters

#ifdef __x86_64__
#define RGS_DISPATCH(isa, name)              \
    ((isa) == RGS_ISA_AVX512 ? name##_avx512 \
     : (isa) == RGS_ISA_AVX2 ? name##_avx2   \
                             : name##_baseline)
#else
#define RGS_DISPATCH(isa, name) ((void)(isa), name##_baseline)
#endif

static inline rgs_isa rgs_isa_supported(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw"))
        return RGS_ISA_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return RGS_ISA_AVX2;
#endif
    return RGS_ISA_BASELINE;
}

#endif
