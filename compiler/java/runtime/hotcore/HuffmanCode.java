package hotcore;

/** The canonical code that has a given length for each symbol. Its bits are read and written lowest first. */
final class HuffmanCode {
    /** Results of {@link #decode}. */
    static final int TOO_FEW_BITS = -1;
    static final int NO_SUCH_CODE = -2;

    /** By symbol. One of length zero has no code. */
    final byte[] lengths;
    final char[] codes;
    final int longest;
    /** How many codes of the longest length stand for nothing. Below zero, there are more symbols than codes. */
    final int spare;

    private final int[] counts = new int[DeflateFormat.LONGEST_CODE + 1];
    private final char[] sortedSymbols;

    HuffmanCode(byte[] lengths) {
        this.lengths = lengths;
        int most = 1;
        for (byte length : lengths) {
            counts[length]++;
            most = Math.max(most, length);
        }
        longest = most;
        int[] nextCode = new int[longest + 1];
        int[] nextPlace = new int[longest + 1];
        for (int length = 1; length < longest; length++) {
            nextCode[length + 1] = nextCode[length] + counts[length] << 1;
            nextPlace[length + 1] = nextPlace[length] + counts[length];
        }
        spare = (1 << longest) - nextCode[longest] - counts[longest];
        codes = new char[lengths.length];
        sortedSymbols = new char[lengths.length - counts[0]];
        for (char symbol = 0; symbol < lengths.length; symbol++) {
            int length = lengths[symbol];
            if (length != 0) {
                codes[symbol] = (char) (Integer.reverse(nextCode[length]++) >>> Integer.SIZE - length);
                sortedSymbols[nextPlace[length]++] = symbol;
            }
        }
    }

    boolean isEmpty() {
        return sortedSymbols.length == 0;
    }

    /** The symbol whose code starts the lowest {@code count} of the bits. */
    int decode(long bits, int count) {
        int rank = 0;
        int shorter = 0;
        for (int length = 1; length <= longest; length++, bits >>>= 1) {
            if (length > count) {
                return TOO_FEW_BITS;
            }
            rank = rank << 1 | (int) bits & 1;
            if (rank < counts[length]) {
                return sortedSymbols[shorter + rank];
            }
            rank -= counts[length];
            shorter += counts[length];
        }
        return NO_SUCH_CODE;
    }

    /** How many bits it takes to write each symbol this often. */
    int cost(int[] frequencies) {
        int bits = 0;
        for (int symbol = 0; symbol < frequencies.length; symbol++) {
            bits += frequencies[symbol] * lengths[symbol];
        }
        return bits;
    }
}
