package hotcore;

import java.util.Arrays;

/** Compressed output that waits for room in a caller's array. Each byte fills from its lowest bit. */
final class BitQueue {
    private byte[] bytes = new byte[64];
    private int start;
    private int end;
    private int bits;
    private int bitCount;

    /** At most 16 bits. */
    void add(int value, int count) {
        bits |= value << bitCount;
        for (bitCount += count; bitCount >= Byte.SIZE; bitCount -= Byte.SIZE, bits >>>= Byte.SIZE) {
            if (end == bytes.length) {
                bytes = Arrays.copyOf(bytes, end + end / 2);
            }
            bytes[end++] = (byte) bits;
        }
    }

    void add(HuffmanCode code, int symbol) {
        add(code.codes[symbol], code.lengths[symbol]);
    }

    void addBigEndian(int value, int size) {
        while (size-- > 0) {
            add(value >>> Byte.SIZE * size & 0xff, Byte.SIZE);
        }
    }

    void padToByte() {
        add(0, -bitCount & Byte.SIZE - 1);
    }

    /** Whether it has no whole byte. */
    boolean isEmpty() {
        return start == end;
    }

    /** Returns how many bytes it moved. */
    int moveTo(byte[] target, int at, int room) {
        int count = Math.min(room, end - start);
        System.arraycopy(bytes, start, target, at, count);
        start += count;
        if (isEmpty()) {
            start = 0;
            end = 0;
        }
        return count;
    }
}
