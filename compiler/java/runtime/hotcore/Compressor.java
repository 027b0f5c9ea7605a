package hotcore;

import static hotcore.DeflateFormat.SHORTEST_COPY;
import static hotcore.DeflateFormat.WINDOW;

import java.util.zip.Deflater;

/** Compresses to RFC 1951. It makes zlib's choices at each level, so as to give a JVM's bytes. */
final class Compressor extends ZipStream {
    /** The kinds of flush that {@code Deflater} has no public name for. The first only ends the block. */
    private static final int END_BLOCK = 1;
    private static final int FINISH = 4;

    private static final int DEFAULT_LEVEL = 6;
    /** From this level on, a copy waits to see whether the next place has a longer one. */
    private static final int FIRST_LAZY_LEVEL = 4;
    /** By level: how many places a search tries, and the length at which it stops. */
    private static final int[] TRIES = {0, 4, 8, 32, 16, 32, 128, 256, 1024, 4096};
    private static final int[] ENOUGH = {0, 8, 16, 32, 16, 32, 128, 128, 258, 258};
    /** By level: after a copy this long, the search for a longer one has a quarter of the tries. */
    private static final int[] GOOD = {0, 4, 4, 4, 4, 8, 8, 8, 32, 32};
    /** By level: a lazy one does not try to better a copy this long, and another does not index a longer one. */
    private static final int[] LONG = {0, 4, 5, 6, 4, 16, 16, 32, 128, 258};
    /** Beyond this, a shortest copy takes more bits than its bytes do. */
    private static final int FAR = 4096;
    private static final int SHORTEST_FILTERED = 6;

    private final SlidingWindow window = new SlidingWindow();
    private BitQueue queue;
    private BlockWriter block;
    private int level;
    private int strategy;

    private boolean hasBegun;
    /** The strongest flush since the last input. */
    private int flushed;
    /** Whether the byte before the window's position is undecided, and the copy that could start there. */
    private boolean isWaiting;
    private int waitingLength;
    private int waitingDistance;

    Compressor(int level, int strategy, boolean isWrapped) {
        super(isWrapped);
        if (level < Deflater.DEFAULT_COMPRESSION || level > Deflater.BEST_COMPRESSION) {
            throw new IllegalArgumentException();
        }
        tune(level, strategy);
        start();
    }

    @Override
    void reset() {
        window.forget();
        start();
    }

    private void start() {
        queue = new BitQueue();
        block = new BlockWriter(queue);
        adler = 1;
        hasBegun = false;
        flushed = Deflater.NO_FLUSH;
        isWaiting = false;
        waitingLength = 0;
    }

    @Override
    void setDictionary(byte[] bytes, int start, int length) {
        if (isWrapped && hasBegun || window.ahead() > 0 || window.blockStart != window.position) {
            throw new IllegalArgumentException();
        }
        adler = isWrapped ? ChecksumSubstitutions.adler(adler, bytes, start, length) : adler;
        if (length >= WINDOW) {
            window.forget();
        }
        for (int at = Math.max(0, length - WINDOW); at < length; window.index()) {
            at += window.take(bytes, start + at, length - at);
            window.position = window.end;
        }
        window.blockStart = window.position;
    }

    /** Returns whether the change is made. Input so far is first compressed the old way, which may need room. */
    boolean change(int newLevel, int newStrategy) {
        if (hasBegun && (newStrategy != strategy || method(newLevel) != method(level))) {
            compress(END_BLOCK);
            if (inputAt < inputEnd || window.blockStart != window.end) {
                return false;
            }
        }
        tune(newLevel, newStrategy);
        return true;
    }

    private void tune(int newLevel, int newStrategy) {
        level = newLevel == Deflater.DEFAULT_COMPRESSION ? DEFAULT_LEVEL : newLevel;
        strategy = newStrategy;
    }

    /** Stored, greedy or lazy. */
    private static int method(int level) {
        return level == 0 ? 0 : level > 0 && level < FIRST_LAZY_LEVEL ? 1 : 2;
    }

    boolean isFinished() {
        return flushed == FINISH && queue.isEmpty();
    }

    /** Goes on until the output is full, or the input is used up and flushed. */
    void compress(int flush) {
        if (!hasBegun && outputAt < outputEnd) {
            hasBegun = true;
            writeHeader();
        }
        while (drain() && flushed != FINISH) {
            if (fillBlock(flush != Deflater.NO_FLUSH)) {
                endBlock(false);
            } else if (flush > flushed) {
                flush(flush);
            } else {
                return;
            }
        }
    }

    /** Returns whether there is room for more. */
    private boolean drain() {
        outputAt += queue.moveTo(output, outputAt, outputEnd - outputAt);
        return outputAt < outputEnd;
    }

    private void writeHeader() {
        if (isWrapped) {
            int effort = level < 2 || strategy == Deflater.HUFFMAN_ONLY ? 0 : 2 + Integer.signum(level - DEFAULT_LEVEL);
            int header = DeflateFormat.HEADER | effort << 6 | (window.end > 0 ? DeflateFormat.HAS_DICTIONARY : 0);
            queue.addBigEndian(header + DeflateFormat.HEADER_CHECK - header % DeflateFormat.HEADER_CHECK, Short.BYTES);
            queue.addBigEndian(adler, window.end > 0 ? Integer.BYTES : 0);
            adler = 1;
        }
    }

    /** Returns whether the block is full. If not, the input is used up. */
    private boolean fillBlock(boolean flushes) {
        boolean searches = level > 0 && strategy != Deflater.HUFFMAN_ONLY;
        int view = searches ? SlidingWindow.FULL_VIEW : 1;
        while (level > 0 ? !block.isFull() : window.position - window.blockStart < SlidingWindow.FARTHEST) {
            if (window.ahead() < view) {
                read();
            }
            if (window.ahead() < (flushes ? 1 : view)) {
                return false;
            } else if (level == 0) {
                window.jump(Math.min(window.ahead(), window.blockStart + SlidingWindow.FARTHEST - window.position));
            } else if (!searches) {
                block.addByte(window.bytes[window.position]);
                window.jump(1);
            } else if (level < FIRST_LAZY_LEVEL) {
                stepGreedily();
            } else {
                stepLazily();
            }
        }
        return true;
    }

    private void read() {
        int count = window.take(input, inputAt, inputEnd - inputAt);
        adler = isWrapped ? ChecksumSubstitutions.adler(adler, input, inputAt, count) : adler;
        inputAt += count;
        flushed = count > 0 ? Deflater.NO_FLUSH : flushed;
    }

    private void stepGreedily() {
        window.index();
        int length = window.search(SHORTEST_COPY - 1, TRIES[level], ENOUGH[level]);
        if (length == 0) {
            block.addByte(window.bytes[window.position++]);
            return;
        }
        block.addCopy(window.distance, length);
        if (length <= LONG[level] && window.ahead() - length >= SHORTEST_COPY) {
            window.position += length;
        } else {
            window.jump(length);
        }
    }

    private void stepLazily() {
        window.index();
        int length = waitingLength >= LONG[level] ? 0 : window.search(Math.max(waitingLength, SHORTEST_COPY - 1),
                waitingLength >= GOOD[level] ? TRIES[level] / 4 : TRIES[level], ENOUGH[level]);
        if (strategy == Deflater.FILTERED ? length < SHORTEST_FILTERED
                : length == SHORTEST_COPY && window.distance > FAR) {
            length = 0;
        }
        if (waitingLength > 0 && length == 0) {
            block.addCopy(waitingDistance, waitingLength);
            window.position += waitingLength - 1;
            isWaiting = false;
        } else {
            addWaitingByte();
            window.position++;
            isWaiting = true;
        }
        waitingLength = length;
        waitingDistance = window.distance;
    }

    private void addWaitingByte() {
        if (isWaiting) {
            block.addByte(window.bytes[window.position - 1]);
        }
        isWaiting = false;
    }

    private void endBlock(boolean isLast) {
        int end = window.position - (isWaiting ? 1 : 0);
        if (level == 0) {
            block.writeStored(window.bytes, window.blockStart, end, isLast);
        } else {
            block.write(window.bytes, window.blockStart, end, isLast);
        }
        window.blockStart = end;
    }

    private void flush(int kind) {
        addWaitingByte();
        if (kind == FINISH || window.blockStart != window.position) {
            endBlock(kind == FINISH);
        }
        if (kind == FINISH) {
            queue.padToByte();
            queue.addBigEndian(adler, isWrapped ? Integer.BYTES : 0);
        } else if (kind != END_BLOCK) {
            // An empty block brings the output to a whole byte.
            block.writeStored(window.bytes, 0, 0, false);
        }
        if (kind == Deflater.FULL_FLUSH) {
            window.forget();
        }
        flushed = kind;
    }
}
