package hotcore;

import static hotcore.DeflateFormat.AGAIN;
import static hotcore.DeflateFormat.DISTANCES;
import static hotcore.DeflateFormat.END_OF_BLOCK;
import static hotcore.DeflateFormat.FEW_ZEROS;
import static hotcore.DeflateFormat.FIRST_LENGTH;
import static hotcore.DeflateFormat.FIXED_DISTANCES;
import static hotcore.DeflateFormat.FIXED_LITERALS;
import static hotcore.DeflateFormat.LITERALS;
import static hotcore.DeflateFormat.LONGEST_CODE;
import static hotcore.DeflateFormat.MANY_ZEROS;
import static hotcore.DeflateFormat.SHORTEST_COPY;
import static hotcore.DeflateFormat.SPELLING_ORDER;

import java.util.Arrays;

/** Collects the bytes and copies of a block, and writes it as the shortest of the three types. */
final class BlockWriter {
    private static final int MOST_ITEMS = (1 << 14) - 1;

    private final BitQueue out;
    /** By item: zero and a byte, or a copy's distance and how much longer it is than the shortest. */
    private final char[] distances = new char[MOST_ITEMS];
    private final byte[] values = new byte[MOST_ITEMS];
    private int count;
    private final int[] literalCounts = new int[LITERALS];
    private final int[] distanceCounts = new int[DISTANCES];
    private int extraBits;

    BlockWriter(BitQueue out) {
        this.out = out;
    }

    boolean isFull() {
        return count == MOST_ITEMS;
    }

    void addByte(byte value) {
        distances[count] = 0;
        values[count++] = value;
        literalCounts[value & 0xff]++;
    }

    void addCopy(int distance, int length) {
        distances[count] = (char) distance;
        values[count++] = (byte) (length - SHORTEST_COPY);
        int lengthSymbol = DeflateFormat.lengthSymbol(length);
        int distanceSymbol = DeflateFormat.distanceSymbol(distance);
        literalCounts[lengthSymbol]++;
        distanceCounts[distanceSymbol]++;
        extraBits += DeflateFormat.lengthBits(lengthSymbol) + DeflateFormat.distanceBits(distanceSymbol);
    }

    /** The items stand for these bytes of the window. If {@code start} is negative, some have left it. */
    void write(byte[] window, int start, int end, boolean isLast) {
        literalCounts[END_OF_BLOCK] = 1;
        HuffmanCode literalCode = HuffmanTree.codeFor(literalCounts, LONGEST_CODE);
        HuffmanCode distanceCode = HuffmanTree.codeFor(distanceCounts, LONGEST_CODE);
        Spelling spelling = new Spelling(literalCode, distanceCode);
        int dynamicSize = size(literalCode, distanceCode, spelling.cost());
        int fixedSize = size(FIXED_LITERALS, FIXED_DISTANCES, 0);
        if (start >= 0 && end - start + 2 * Short.BYTES <= Math.min(dynamicSize, fixedSize)) {
            writeStored(window, start, end, isLast);
        } else if (fixedSize <= dynamicSize) {
            begin(DeflateFormat.FIXED, isLast);
            writeItems(FIXED_LITERALS, FIXED_DISTANCES);
        } else {
            begin(DeflateFormat.DYNAMIC, isLast);
            spelling.write(out);
            writeItems(literalCode, distanceCode);
        }
        count = 0;
        extraBits = 0;
        Arrays.fill(literalCounts, 0);
        Arrays.fill(distanceCounts, 0);
    }

    void writeStored(byte[] window, int start, int end, boolean isLast) {
        begin(DeflateFormat.STORED, isLast);
        out.padToByte();
        out.add(end - start, Short.SIZE);
        out.add(end - start ^ 0xffff, Short.SIZE);
        for (int at = start; at < end; at++) {
            out.add(window[at] & 0xff, Byte.SIZE);
        }
    }

    private void begin(int type, boolean isLast) {
        out.add(type << 1 | (isLast ? 1 : 0), 3);
    }

    /** In bytes. */
    private int size(HuffmanCode literalCode, HuffmanCode distanceCode, int spellingBits) {
        int bits = 3 + spellingBits + literalCode.cost(literalCounts) + distanceCode.cost(distanceCounts) + extraBits;
        return (bits + Byte.SIZE - 1) / Byte.SIZE;
    }

    private void writeItems(HuffmanCode literalCode, HuffmanCode distanceCode) {
        for (int at = 0; at < count; at++) {
            if (distances[at] == 0) {
                out.add(literalCode, values[at] & 0xff);
                continue;
            }
            int length = SHORTEST_COPY + (values[at] & 0xff);
            int symbol = DeflateFormat.lengthSymbol(length);
            out.add(literalCode, symbol);
            out.add(length - DeflateFormat.lengthBase(symbol), DeflateFormat.lengthBits(symbol));
            symbol = DeflateFormat.distanceSymbol(distances[at]);
            out.add(distanceCode, symbol);
            out.add(distances[at] - DeflateFormat.distanceBase(symbol), DeflateFormat.distanceBits(symbol));
        }
        out.add(literalCode, END_OF_BLOCK);
    }

    /** How a dynamic block says what its two codes are: by runs of their lengths, in a third code. */
    private static final class Spelling {
        private final byte[] symbols = new byte[LITERALS + DISTANCES];
        private final int[] runs = new int[symbols.length];
        private final int[] frequencies = new int[SPELLING_ORDER.length];
        private int count;
        private int extraBits;

        private final int literalCount;
        private final int distanceCount;
        private final HuffmanCode code;
        private int orderCount = SPELLING_ORDER.length;

        Spelling(HuffmanCode literalCode, HuffmanCode distanceCode) {
            literalCount = spell(literalCode.lengths);
            distanceCount = spell(distanceCode.lengths);
            code = HuffmanTree.codeFor(frequencies, 7);
            while (code.lengths[SPELLING_ORDER[orderCount - 1]] == 0) {
                orderCount--;
            }
        }

        int cost() {
            return 5 + 5 + 4 + 3 * orderCount + code.cost(frequencies) + extraBits;
        }

        void write(BitQueue out) {
            out.add(literalCount - FIRST_LENGTH, 5);
            out.add(distanceCount - 1, 5);
            out.add(orderCount - 4, 4);
            for (int at = 0; at < orderCount; at++) {
                out.add(code.lengths[SPELLING_ORDER[at]], 3);
            }
            for (int at = 0; at < count; at++) {
                out.add(code, symbols[at]);
                out.add(runs[at] - DeflateFormat.runBase(symbols[at]), DeflateFormat.runBits(symbols[at]));
            }
        }

        /** Leaves out the zeros at the end. Returns how many lengths it spelt. */
        private int spell(byte[] lengths) {
            int end = lengths.length;
            while (lengths[end - 1] == 0) {
                end--;
            }
            for (int at = 0; at < end; at += runs[count++]) {
                int length = lengths[at];
                int most = length == 0 ? 138 : at > 0 && lengths[at - 1] == length ? 6 : 1;
                int run = 1;
                while (run < most && at + run < end && lengths[at + run] == length) {
                    run++;
                }
                int symbol = run < DeflateFormat.runBase(AGAIN) ? length : length != 0 ? AGAIN
                        : run < DeflateFormat.runBase(MANY_ZEROS) ? FEW_ZEROS : MANY_ZEROS;
                symbols[count] = (byte) symbol;
                runs[count] = symbol < AGAIN ? 1 : run;
                frequencies[symbol]++;
                extraBits += DeflateFormat.runBits(symbol);
            }
            return end;
        }
    }
}
