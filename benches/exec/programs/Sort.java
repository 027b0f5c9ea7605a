/** Quicksort, with the median of three as its pivot and insertion sort for short ranges. */
public final class Sort {
    private static final int SHORT = 12;

    private static void swap(int[] values, int i, int j) {
        int kept = values[i];
        values[i] = values[j];
        values[j] = kept;
    }

    private static void insertionSort(int[] values, int low, int high) {
        for (int i = low + 1; i <= high; i++) {
            int value = values[i], j = i;
            for (; j > low && values[j - 1] > value; j--) {
                values[j] = values[j - 1];
            }
            values[j] = value;
        }
    }

    /** Sorts from low to high, both included. It recurses only into the smaller part. */
    private static void sort(int[] values, int low, int high) {
        while (high - low >= SHORT) {
            int middle = low + (high - low) / 2;
            if (values[middle] < values[low]) {
                swap(values, middle, low);
            }
            if (values[high] < values[low]) {
                swap(values, high, low);
            }
            if (values[high] < values[middle]) {
                swap(values, high, middle);
            }
            int pivot = values[middle], i = low, j = high;
            while (i <= j) {
                while (values[i] < pivot) {
                    i++;
                }
                while (values[j] > pivot) {
                    j--;
                }
                if (i <= j) {
                    swap(values, i++, j--);
                }
            }
            if (j - low < high - i) {
                sort(values, low, j);
                low = i;
            } else {
                sort(values, i, high);
                high = j;
            }
        }
        insertionSort(values, low, high);
    }

    /** A hash of so many readings, in order. */
    public static long run(int count) {
        int[] readings = new int[count];
        int seed = 5, hash = 0;
        for (int i = 0; i < count; i++) {
            seed = seed * 1664525 + 1013904223;
            readings[i] = seed >> 8;
        }
        sort(readings, 0, count - 1);
        for (int reading : readings) {
            hash = hash * 31 + reading;
        }
        return hash;
    }
}
