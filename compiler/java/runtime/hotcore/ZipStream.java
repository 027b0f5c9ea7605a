package hotcore;

import java.lang.ref.Cleaner.Cleanable;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/**
 * What an {@code Inflater} or a {@code Deflater} keeps in zlib on a JVM. The JDK's code knows it by a number,
 * and keeps it alive in place of the {@code Cleanable} that would free it.
 */
abstract class ZipStream implements Cleanable {
    private static final List<WeakReference<ZipStream>> NUMBERED = new ArrayList<>();
    /** Keeps a stream alive until its owner has it. */
    private static ZipStream unowned;

    /** Whether the data has the header and the checksum of RFC 1950. */
    final boolean isWrapped;
    int adler;

    /** The arrays of the current call. */
    byte[] input;
    int inputAt;
    int inputEnd;
    byte[] output;
    int outputAt;
    int outputEnd;
    private int inputStart;
    private int outputStart;

    ZipStream(boolean isWrapped) {
        this.isWrapped = isWrapped;
    }

    /** Returns the stream's number, which is not zero. */
    static long open(ZipStream stream) {
        unowned = stream;
        int index = 0;
        while (index < NUMBERED.size() && NUMBERED.get(index).get() != null) {
            index++;
        }
        if (index == NUMBERED.size()) {
            NUMBERED.add(null);
        }
        NUMBERED.set(index, new WeakReference<>(stream));
        return index + 1;
    }

    static ZipStream adopt(long number) {
        unowned = null;
        return of(number);
    }

    static ZipStream of(long number) {
        return NUMBERED.get((int) number - 1).get();
    }

    abstract void reset();

    abstract void setDictionary(byte[] bytes, int start, int length);

    @Override
    public final void clean() {
        // The collector frees it.
    }

    final void begin(byte[] from, int start, int count, byte[] to, int at, int room) {
        input = from;
        inputStart = start;
        inputAt = start;
        inputEnd = start + count;
        output = to;
        outputStart = at;
        outputAt = at;
        outputEnd = at + room;
    }

    final int bytesRead() {
        return inputAt - inputStart;
    }

    final int bytesWritten() {
        return outputAt - outputStart;
    }

    /** Ends a call, with the result that the JDK expects. A dictionary or a change of level may hold a stream up. */
    final long end(boolean isFinished, boolean isHeldUp) {
        input = null;
        output = null;
        return bytesRead() | (long) bytesWritten() << 31 | (isFinished ? 1L << 62 : 0) | (isHeldUp ? 1L << 63 : 0);
    }
}
