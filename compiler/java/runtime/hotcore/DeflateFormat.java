package hotcore;

import java.util.Arrays;

/** The numbers of RFC 1951, and of the wrapper that RFC 1950 puts around it. */
final class DeflateFormat {
    static final int WINDOW = 1 << 15;
    static final int SHORTEST_COPY = 3;
    static final int LONGEST_COPY = 258;
    static final int LONGEST_CODE = 15;

    /** The types of a block. */
    static final int STORED = 0;
    static final int FIXED = 1;
    static final int DYNAMIC = 2;

    /** The first alphabet has the bytes, the end of a block, and then the lengths of copies. */
    static final int END_OF_BLOCK = 256;
    static final int FIRST_LENGTH = 257;
    static final int LITERALS = 286;
    static final int DISTANCES = 30;

    /** The alphabet that spells a block's codes has the lengths of codes, and then these three kinds of run. */
    static final int AGAIN = 16;
    static final int FEW_ZEROS = 17;
    static final int MANY_ZEROS = 18;
    static final byte[] SPELLING_ORDER = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};

    /** In the wrapper's 16-bit header: the method and window, the flag for a dictionary, and what must divide it. */
    static final int HEADER = 0x7800;
    static final int HAS_DICTIONARY = 0x20;
    static final int HEADER_CHECK = 31;

    static final HuffmanCode FIXED_LITERALS;
    static final HuffmanCode FIXED_DISTANCES;

    static {
        byte[] literals = new byte[LITERALS + 2];
        for (int symbol = 0; symbol < literals.length; symbol++) {
            literals[symbol] = (byte) (symbol < 144 ? 8 : symbol < 256 ? 9 : symbol < 280 ? 7 : 8);
        }
        byte[] distances = new byte[DISTANCES + 2];
        Arrays.fill(distances, (byte) 5);
        FIXED_LITERALS = new HuffmanCode(literals);
        FIXED_DISTANCES = new HuffmanCode(distances);
    }

    private DeflateFormat() {}

    /** How many bits follow a symbol of the first alphabet. They are added to its {@link #lengthBase}. */
    static int lengthBits(int symbol) {
        return symbol == LITERALS - 1 ? 0 : Math.max(0, (symbol - FIRST_LENGTH >> 2) - 1);
    }

    static int lengthBase(int symbol) {
        int index = symbol - FIRST_LENGTH;
        return symbol == LITERALS - 1 ? LONGEST_COPY
                : SHORTEST_COPY + (index < 4 ? index : (4 | index & 3) << lengthBits(symbol));
    }

    static int lengthSymbol(int length) {
        int bits = Math.max(0, log2(length - SHORTEST_COPY) - 2);
        return length == LONGEST_COPY ? LITERALS - 1 : FIRST_LENGTH + 4 * bits + (length - SHORTEST_COPY >> bits);
    }

    static int distanceBits(int symbol) {
        return Math.max(0, (symbol >> 1) - 1);
    }

    static int distanceBase(int symbol) {
        return 1 + (symbol < 2 ? symbol : (2 | symbol & 1) << distanceBits(symbol));
    }

    static int distanceSymbol(int distance) {
        int bits = Math.max(0, log2(distance - 1) - 1);
        return 2 * bits + (distance - 1 >> bits);
    }

    static int runBits(int symbol) {
        return symbol < AGAIN ? 0 : symbol == AGAIN ? 2 : symbol == FEW_ZEROS ? 3 : 7;
    }

    static int runBase(int symbol) {
        return symbol < AGAIN ? 1 : symbol == MANY_ZEROS ? 11 : 3;
    }

    private static int log2(int value) {
        return Integer.SIZE - 1 - Integer.numberOfLeadingZeros(value);
    }
}
