/* The peer of tests/programs/Sieve.java. */

static unsigned char composite[1 << 20];

long run(int limit)
{
    if (limit > (int)sizeof composite)
        __builtin_trap();
    __builtin_memset(composite, 0, limit);
    int count = 0;
    for (int n = 2; n < limit; n++) {
        if (!composite[n]) {
            count++;
            for (int multiple = n + n; multiple < limit; multiple += n)
                composite[multiple] = 1;
        }
    }
    return count;
}
