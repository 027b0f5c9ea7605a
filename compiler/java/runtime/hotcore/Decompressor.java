package hotcore;

import static hotcore.DeflateFormat.DISTANCES;
import static hotcore.DeflateFormat.END_OF_BLOCK;
import static hotcore.DeflateFormat.LITERALS;
import static hotcore.DeflateFormat.SPELLING_ORDER;
import static hotcore.DeflateFormat.WINDOW;

import java.util.Arrays;
import java.util.zip.DataFormatException;

/**
 * Decompresses RFC 1951, and names each fault as a JVM does. It can stop after any byte of input or output,
 * and reads none before it needs it, so what follows the data is left to the caller.
 */
final class Decompressor extends ZipStream {
    /** What comes next. */
    private static final int HEADER = 0;
    private static final int DICTIONARY_ID = 1;
    private static final int DICTIONARY = 2;
    private static final int BLOCK = 3;
    private static final int STORED_SIZE = 4;
    private static final int STORED_BYTES = 5;
    private static final int CODE_SIZES = 6;
    private static final int SPELLING_CODE = 7;
    private static final int CODE_LENGTHS = 8;
    private static final int ITEM = 9;
    private static final int DISTANCE = 10;
    private static final int COPY = 11;
    private static final int CHECKSUM = 12;
    private static final int NOTHING = 13;

    /** The latest output, as a ring, and how many bytes have been put there. */
    private final byte[] history = new byte[WINDOW];
    private long total;

    private int next;
    private String fault;
    private long bits;
    private int bitCount;
    private boolean isLastBlock;
    /** Where the output starts that the checksum does not cover yet. */
    private int unsummed;

    private int literalCount;
    private int orderCount;
    private byte[] spellingLengths;
    private byte[] lengths;
    private int lengthsRead;
    private HuffmanCode spelling;
    private HuffmanCode literals;
    private HuffmanCode distances;

    /** Of the current copy, or stored block. */
    private int remaining;
    private int distance;

    Decompressor(boolean isWrapped) {
        super(isWrapped);
        reset();
    }

    @Override
    void reset() {
        next = isWrapped ? HEADER : BLOCK;
        adler = isWrapped ? 1 : 0;
        fault = null;
        total = 0;
        bits = 0;
        bitCount = 0;
    }

    @Override
    void setDictionary(byte[] bytes, int start, int length) {
        if (isWrapped) {
            if (next != DICTIONARY || ChecksumSubstitutions.adler(1, bytes, start, length) != adler) {
                throw new IllegalArgumentException();
            }
            adler = 1;
            next = BLOCK;
        }
        for (int at = start; at < start + length; at++) {
            history[(int) total++ & WINDOW - 1] = bytes[at];
        }
    }

    boolean isFinished() {
        return next == NOTHING;
    }

    boolean needsDictionary() {
        return next == DICTIONARY;
    }

    void decompress() throws DataFormatException {
        unsummed = outputAt;
        while (fault == null && step()) {
            continue;
        }
        sumOutput();
        if (fault != null) {
            throw new DataFormatException(fault);
        }
    }

    /** Like each method that it calls, returns whether it could go on. */
    private boolean step() {
        switch (next) {
            case HEADER: return has(Short.SIZE) && readHeader();
            case DICTIONARY_ID: return has(Integer.SIZE) && readDictionaryId();
            case BLOCK: return has(3) && beginBlock();
            case STORED_SIZE: return has(Integer.SIZE) && readStoredSize();
            case STORED_BYTES: return readStoredBytes();
            case CODE_SIZES: return has(5 + 5 + 4) && readCodeSizes();
            case SPELLING_CODE: return readSpellingCode();
            case CODE_LENGTHS: return lengthsRead < lengths.length ? readCodeLength() : makeCodes();
            case ITEM: return readItem();
            case DISTANCE: return readDistance();
            case COPY: return copy();
            case CHECKSUM: return has(Integer.SIZE) && readChecksum();
            default: return false;
        }
    }

    private boolean readHeader() {
        int header = Integer.reverseBytes(take(Short.SIZE)) >>> Short.SIZE;
        return header % DeflateFormat.HEADER_CHECK != 0 ? fail("incorrect header check")
                : ((header ^ DeflateFormat.HEADER) & 0xf00) != 0 ? fail("unknown compression method")
                : header >> Byte.SIZE > DeflateFormat.HEADER >> Byte.SIZE ? fail("invalid window size")
                : expect((header & DeflateFormat.HAS_DICTIONARY) != 0 ? DICTIONARY_ID : BLOCK);
    }

    private boolean readDictionaryId() {
        adler = Integer.reverseBytes(take(Integer.SIZE));
        return expect(DICTIONARY);
    }

    private boolean beginBlock() {
        isLastBlock = take(1) == 1;
        switch (take(2)) {
            case DeflateFormat.STORED:
                take(bitCount);
                return expect(STORED_SIZE);
            case DeflateFormat.FIXED:
                literals = DeflateFormat.FIXED_LITERALS;
                distances = DeflateFormat.FIXED_DISTANCES;
                return expect(ITEM);
            case DeflateFormat.DYNAMIC: return expect(CODE_SIZES);
            default: return fail("invalid block type");
        }
    }

    private boolean endBlock() {
        if (isLastBlock) {
            take(bitCount);
        }
        return expect(!isLastBlock ? BLOCK : isWrapped ? CHECKSUM : NOTHING);
    }

    private boolean readStoredSize() {
        remaining = take(Short.SIZE);
        return (remaining ^ take(Short.SIZE)) == 0xffff ? expect(STORED_BYTES) : fail("invalid stored block lengths");
    }

    private boolean readStoredBytes() {
        for (; remaining > 0 && inputAt < inputEnd && outputAt < outputEnd; remaining--) {
            put(input[inputAt++]);
        }
        return remaining == 0 && endBlock();
    }

    private boolean readCodeSizes() {
        literalCount = DeflateFormat.FIRST_LENGTH + take(5);
        int distanceCount = 1 + take(5);
        orderCount = 4 + take(4);
        lengths = new byte[literalCount + distanceCount];
        spellingLengths = new byte[SPELLING_ORDER.length];
        lengthsRead = 0;
        return literalCount > LITERALS || distanceCount > DISTANCES ? fail("too many length or distance symbols")
                : expect(SPELLING_CODE);
    }

    private boolean readSpellingCode() {
        while (lengthsRead < orderCount) {
            if (!has(3)) {
                return false;
            }
            spellingLengths[SPELLING_ORDER[lengthsRead++]] = (byte) take(3);
        }
        lengthsRead = 0;
        spelling = new HuffmanCode(spellingLengths);
        return spelling.spare == 0 || spelling.isEmpty() ? expect(CODE_LENGTHS) : fail("invalid code lengths set");
    }

    private boolean readCodeLength() {
        int symbol = peek(spelling);
        if (symbol == HuffmanCode.NO_SUCH_CODE) {
            // The code is empty, so each bit leaves a symbol out.
            take(1);
            lengthsRead++;
            return true;
        } else if (symbol == HuffmanCode.TOO_FEW_BITS || !skip(spelling, symbol, DeflateFormat.runBits(symbol))) {
            return false;
        }
        int end = lengthsRead + DeflateFormat.runBase(symbol) + take(DeflateFormat.runBits(symbol));
        if (end > lengths.length || symbol == DeflateFormat.AGAIN && lengthsRead == 0) {
            return fail("invalid bit length repeat");
        }
        int length = symbol < DeflateFormat.AGAIN ? symbol
                : symbol == DeflateFormat.AGAIN ? lengths[lengthsRead - 1] : 0;
        Arrays.fill(lengths, lengthsRead, end, (byte) length);
        lengthsRead = end;
        return true;
    }

    private boolean makeCodes() {
        literals = new HuffmanCode(Arrays.copyOf(lengths, literalCount));
        distances = new HuffmanCode(Arrays.copyOfRange(lengths, literalCount, lengths.length));
        return lengths[END_OF_BLOCK] == 0 ? fail("invalid code -- missing end-of-block")
                : !isSound(literals) ? fail("invalid literal/lengths set")
                : !isSound(distances) ? fail("invalid distances set") : expect(ITEM);
    }

    /** Only a code of one symbol or none may have room to spare. */
    private static boolean isSound(HuffmanCode code) {
        return code.spare == 0 || code.spare > 0 && code.longest == 1;
    }

    private boolean readItem() {
        int symbol = peek(literals);
        if (symbol == HuffmanCode.NO_SUCH_CODE || symbol >= LITERALS) {
            return fail("invalid literal/length code");
        } else if (symbol == HuffmanCode.TOO_FEW_BITS || symbol < END_OF_BLOCK && outputAt == outputEnd
                || !skip(literals, symbol, DeflateFormat.lengthBits(symbol))) {
            return false;
        } else if (symbol < END_OF_BLOCK) {
            put((byte) symbol);
            return true;
        } else if (symbol == END_OF_BLOCK) {
            return endBlock();
        }
        remaining = DeflateFormat.lengthBase(symbol) + take(DeflateFormat.lengthBits(symbol));
        return expect(DISTANCE);
    }

    private boolean readDistance() {
        int symbol = peek(distances);
        if (symbol == HuffmanCode.NO_SUCH_CODE || symbol >= DISTANCES) {
            return fail("invalid distance code");
        } else if (symbol == HuffmanCode.TOO_FEW_BITS || !skip(distances, symbol, DeflateFormat.distanceBits(symbol))) {
            return false;
        }
        distance = DeflateFormat.distanceBase(symbol) + take(DeflateFormat.distanceBits(symbol));
        return expect(COPY);
    }

    private boolean copy() {
        if (distance > total && outputAt < outputEnd) {
            return fail("invalid distance too far back");
        }
        for (; remaining > 0 && outputAt < outputEnd; remaining--) {
            put(history[(int) total - distance & WINDOW - 1]);
        }
        return remaining == 0 && expect(ITEM);
    }

    private boolean readChecksum() {
        sumOutput();
        return Integer.reverseBytes(take(Integer.SIZE)) == adler ? expect(NOTHING) : fail("incorrect data check");
    }

    private void sumOutput() {
        adler = isWrapped ? ChecksumSubstitutions.adler(adler, output, unsummed, outputAt - unsummed) : adler;
        unsummed = outputAt;
    }

    private void put(byte value) {
        output[outputAt++] = value;
        history[(int) total++ & WINDOW - 1] = value;
    }

    private boolean expect(int part) {
        next = part;
        return true;
    }

    private boolean fail(String message) {
        fault = message;
        return false;
    }

    /** Reads until this many bits are at hand. Returns whether they are. */
    private boolean has(int count) {
        for (; bitCount < count && inputAt < inputEnd; bitCount += Byte.SIZE) {
            bits |= (input[inputAt++] & 0xffL) << bitCount;
        }
        return bitCount >= count;
    }

    private int take(int count) {
        int value = (int) (bits & (1L << count) - 1);
        bits >>>= count;
        bitCount -= count;
        return value;
    }

    private int peek(HuffmanCode code) {
        int symbol = code.decode(bits, bitCount);
        while (symbol == HuffmanCode.TOO_FEW_BITS && has(bitCount + 1)) {
            symbol = code.decode(bits, bitCount);
        }
        return symbol;
    }

    /** Passes the symbol's code, but only if the bits that follow it are at hand too. */
    private boolean skip(HuffmanCode code, int symbol, int following) {
        boolean isWhole = has(code.lengths[symbol] + following);
        take(isWhole ? code.lengths[symbol] : 0);
        return isWhole;
    }
}
