package hotcore;

import java.lang.ref.Cleaner.Cleanable;
import java.lang.reflect.Method;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** The natives of {@code Inflater} and {@code Deflater}, which the JDK takes from zlib. */
final class ZipSubstitutions {
    private static final String INFLATER = "java.util.zip.Inflater";
    private static final String DEFLATER = "java.util.zip.Deflater";
    private static final String INFLATING = INFLATER + "$InflaterZStreamRef";
    private static final String DEFLATING = DEFLATER + "$DeflaterZStreamRef";

    private ZipSubstitutions() {}

    @Alias(INFLATER) private static native void inputConsumed(Inflater self, int count);
    @Alias(INFLATER) private static native void outputConsumed(Inflater self, int count);
    @Alias(value = INFLATING, member = "address") private static native void inflaterNumber(Object self, long number);
    @Alias(value = DEFLATING, member = "address") private static native void deflaterNumber(Object self, long number);
    @Alias(value = INFLATING, member = "cleanable") private static native void keepInflater(Object self, Cleanable it);
    @Alias(value = DEFLATING, member = "cleanable") private static native void keepDeflater(Object self, Cleanable it);

    @Substitute(INFLATER)
    static long init(boolean isBare) {
        return ZipStream.open(new Decompressor(!isBare));
    }

    @Substitute(DEFLATER)
    static long init(int level, int strategy, boolean isBare) {
        return ZipStream.open(new Compressor(level, strategy, !isBare));
    }

    @Substitute(value = INFLATING, method = "<init>")
    static void construct(Object self, Inflater owner, long number) {
        inflaterNumber(self, number);
        keepInflater(self, ZipStream.adopt(number));
    }

    @Substitute(value = DEFLATING, method = "<init>")
    static void construct(Object self, Deflater owner, long number) {
        deflaterNumber(self, number);
        keepDeflater(self, ZipStream.adopt(number));
    }

    @Substitute(value = INFLATING, method = {"clean", "run"})
    static void endInflater(Object self) {
        inflaterNumber(self, 0);
        keepInflater(self, null);
    }

    @Substitute(value = DEFLATING, method = {"clean", "run"})
    static void endDeflater(Object self) {
        deflaterNumber(self, 0);
        keepDeflater(self, null);
    }

    /** The answer chooses between a finaliser and a cleaner, and neither ever runs. */
    @Substitute(value = "java.lang.Class", within = {INFLATING, DEFLATING})
    static Method getDeclaredMethod(Class<?> self, String name, Class<?>[] parameters) {
        return null;
    }

    @Substitute({INFLATER, DEFLATER})
    static void setDictionary(long number, byte[] bytes, int start, int length) {
        ZipStream.of(number).setDictionary(bytes, start, length);
    }

    @Substitute({INFLATER, DEFLATER})
    static int getAdler(long number) {
        return ZipStream.of(number).adler;
    }

    @Substitute({INFLATER, DEFLATER})
    static void reset(long number) {
        ZipStream.of(number).reset();
    }

    @Substitute(INFLATER)
    static long inflateBytesBytes(Inflater self, long number, byte[] input, int start, int count, byte[] output, int at,
            int room) throws DataFormatException {
        Decompressor stream = (Decompressor) ZipStream.of(number);
        stream.begin(input, start, count, output, at, room);
        try {
            stream.decompress();
        } catch (DataFormatException fault) {
            inputConsumed(self, stream.bytesRead());
            outputConsumed(self, stream.bytesWritten());
            throw fault;
        }
        return stream.end(stream.isFinished(), stream.needsDictionary());
    }

    /** Unless {@code change} is zero, it has a new level above its third bit and a strategy in the two below. */
    @Substitute(DEFLATER)
    static long deflateBytesBytes(Deflater self, long number, byte[] input, int start, int count, byte[] output, int at,
            int room, int flush, int change) {
        Compressor stream = (Compressor) ZipStream.of(number);
        stream.begin(input, start, count, output, at, room);
        if (change != 0) {
            return stream.end(false, !stream.change(change >> 3, change >> 1 & 3));
        }
        stream.compress(flush);
        return stream.end(stream.isFinished(), false);
    }
}
