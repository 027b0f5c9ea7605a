/* The peers of the kernels in vectors.rs: gcc's VIS built-ins, unrolled as far as ours. */

typedef unsigned char v4qi __attribute__((vector_size(4)));
typedef unsigned char v8qi __attribute__((vector_size(8)));
typedef short v4hi __attribute__((vector_size(8)));

void c_add16(const v4hi *a, const v4hi *b, v4hi *restrict out, unsigned long count)
{
#pragma GCC unroll 4
    for (unsigned long i = 0; i < count; i++)
        out[i] = __builtin_vis_fpadd16(a[i], b[i]);
}

void c_mul8x16(const v4qi *a, const v4hi *b, v4hi *restrict out, unsigned long count)
{
#pragma GCC unroll 4
    for (unsigned long i = 0; i < count; i++)
        out[i] = __builtin_vis_fmul8x16(a[i], b[i]);
}

void c_pack16(const v4hi *a, unsigned long scale, v4qi *restrict out, unsigned long count)
{
    __builtin_vis_write_gsr(scale << 3);
#pragma GCC unroll 4
    for (unsigned long i = 0; i < count; i++)
        out[i] = __builtin_vis_fpack16(a[i]);
}

long c_distance(const v8qi *a, const v8qi *b, unsigned long count)
{
    long sum = 0;
#pragma GCC unroll 4
    for (unsigned long i = 0; i < count; i++)
        sum = __builtin_vis_pdist(a[i], b[i], sum);
    return sum;
}
