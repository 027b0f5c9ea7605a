import java.util.Arrays;

/** LZSS with hash chains: packs a block of text-like data, and unpacks it again. */
public final class Lzss {
    private static final int BYTES = 8192;
    private static final int WINDOW = 4096;
    private static final int HASHES = 1024;
    private static final int SHORTEST = 3;
    private static final int LONGEST = 18;
    private static final int MOST_TRIES = 8;

    /** The last position with each hash, and for each position the one before it. */
    private final short[] head = new short[HASHES];
    private final short[] previous = new short[WINDOW];

    /** Adds a position to its chain, and returns the one that was first, or -1. */
    private int insert(byte[] data, int at) {
        int hash = (data[at] << 6 ^ data[at + 1] << 3 ^ data[at + 2]) & HASHES - 1;
        short first = head[hash];
        previous[at & WINDOW - 1] = first;
        head[hash] = (short) at;
        return first;
    }

    /** A byte of flags comes before each eight items, which are literals or two-byte matches. */
    private int pack(byte[] data, byte[] packed) {
        Arrays.fill(head, (short) -1);
        int size = 0, flags = 0, flag = 0x100;
        for (int at = 0; at < data.length; flag <<= 1) {
            if (flag == 0x100) {
                flags = size++;
                packed[flags] = 0;
                flag = 1;
            }
            int limit = Math.min(LONGEST, data.length - at), best = 0, distance = 0;
            int from = limit >= SHORTEST ? insert(data, at) : -1;
            for (int tries = MOST_TRIES; tries > 0 && from >= 0 && at - from < WINDOW; tries--) {
                int length = 0;
                while (length < limit && data[from + length] == data[at + length]) {
                    length++;
                }
                if (length > best) {
                    best = length;
                    distance = at - from;
                }
                from = previous[from & WINDOW - 1];
            }
            if (best < SHORTEST) {
                packed[size++] = data[at++];
                continue;
            }
            packed[flags] |= flag;
            packed[size++] = (byte) (distance >> 4);
            packed[size++] = (byte) (distance << 4 | best - SHORTEST);
            for (int end = at + best; ++at < end; ) {
                if (at + SHORTEST <= data.length) {
                    insert(data, at);
                }
            }
        }
        return size;
    }

    private static void unpack(byte[] packed, int size, byte[] data) {
        int length = 0, flags = 1;
        for (int at = 0; at < size; flags >>= 1) {
            if (flags == 1) {
                flags = packed[at++] & 0xff | 0x100;
            }
            if ((flags & 1) == 0) {
                data[length++] = packed[at++];
                continue;
            }
            int match = (packed[at] & 0xff) << 8 | packed[at + 1] & 0xff;
            at += 2;
            int from = length - (match >> 4);
            for (int left = (match & 15) + SHORTEST; left > 0; left--) {
                data[length++] = data[from++];
            }
        }
    }

    /** A hash of the packed sizes and of the unpacked data, after so many round trips. */
    public static long run(int rounds) {
        byte[] data = new byte[BYTES], packed = new byte[BYTES + BYTES / 8];
        int seed = 7, hash = 0;
        // Words from a vocabulary of 128, each spelt from its number.
        for (int at = 0; at < data.length; ) {
            seed = seed * 1664525 + 1013904223;
            int letters = (seed >>> 25) * 0x9e3779b1 >>> (seed >>> 25 & 15);
            for (; letters != 0 && at < data.length - 1; letters >>>= 4) {
                data[at++] = (byte) ('a' + (letters & 15));
            }
            data[at++] = ' ';
        }
        Lzss packer = new Lzss();
        for (int round = 0; round < rounds; round++) {
            int size = packer.pack(data, packed);
            Arrays.fill(data, (byte) 0);
            unpack(packed, size, data);
            hash = hash * 31 + size;
        }
        for (byte letter : data) {
            hash = hash * 31 + letter;
        }
        return hash;
    }
}
