/* The peer of tests/programs/Fannkuch.java. */

enum { MOST_PANCAKES = 16 };

static void swap(int *values, int i, int j)
{
    int kept = values[i];
    values[i] = values[j];
    values[j] = kept;
}

static void reverse(int *values, int low, int high)
{
    while (low < high)
        swap(values, low++, high--);
}

static int count_flips(const int *order, int size)
{
    int stack[MOST_PANCAKES], flips = 0, i = 0;
    do
        stack[i] = order[i];
    while (++i < size);
    for (; stack[0] != 0; flips++)
        reverse(stack, 0, stack[0]);
    return flips;
}

static int advance(int *order, int size)
{
    int last = size - 1, pivot = last - 1, larger = last;
    while (pivot >= 0 && order[pivot] > order[pivot + 1])
        pivot--;
    if (pivot < 0)
        return 0;
    while (order[larger] < order[pivot])
        larger--;
    swap(order, pivot, larger);
    reverse(order, pivot + 1, last);
    return 1;
}

long run(int size)
{
    int order[MOST_PANCAKES], most = 0;
    long total = 0;
    if (size < 1 || size > MOST_PANCAKES)
        __builtin_trap();
    for (int i = 0; i < size; i++)
        order[i] = i;
    do {
        int flips = count_flips(order, size);
        total += flips;
        if (flips > most)
            most = flips;
    } while (advance(order, size));
    return total * 100 + most;
}
