import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.Inflater;

/** Compresses to the bytes that zlib gives, and decompresses them whole, in pieces and damaged. */
public class Compression {
    private static final Random RANDOM = new Random(1951);
    private static final byte[] PACKED = new byte[4000];
    private static final byte[] UNPACKED = new byte[100];

    /** Letters of uneven frequency, with copies of earlier ones. */
    private static byte[] sample(int size, int longestCopy) {
        byte[] bytes = new byte[size];
        for (int at = 0; at < size;) {
            bytes[at++] = (byte) ('a' + RANDOM.nextInt(1 + RANDOM.nextInt(26)));
            int from = RANDOM.nextInt(at);
            for (int left = RANDOM.nextInt(4) == 0 ? RANDOM.nextInt(longestCopy) : 0; left > 0 && at < size; left--) {
                bytes[at++] = bytes[from++];
            }
        }
        return bytes;
    }

    private static byte[] pack(Deflater deflater, byte[] data, int flush) {
        deflater.setInput(data, 0, data.length / 2);
        int size = deflater.deflate(PACKED, 0, PACKED.length, flush);
        deflater.setInput(data, deflater.getTotalIn(), data.length - deflater.getTotalIn());
        deflater.finish();
        while (!deflater.finished()) {
            size += deflater.deflate(PACKED, size, 7);
        }
        byte[] packed = Arrays.copyOf(PACKED, size);
        Show.values(size, Arrays.hashCode(packed), deflater.getAdler());
        deflater.end();
        return packed;
    }

    private static void unpack(Inflater inflater, byte[] packed, int step, byte[] dictionary) {
        inflater.reset();
        try {
            for (int at = 0; at < packed.length && !inflater.finished(); at += step) {
                inflater.setInput(packed, at, Math.min(step, packed.length - at));
                while (inflater.inflate(UNPACKED) > 0 || inflater.needsDictionary()) {
                    if (inflater.needsDictionary()) {
                        inflater.setDictionary(dictionary);
                    }
                }
            }
            Show.values(inflater.finished() ? 1 : 0, inflater.getTotalIn(), inflater.getAdler());
        } catch (DataFormatException fault) {
            System.out.println(fault.getMessage());
        }
    }

    private static void gzip(byte[] data) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(file)) {
            out.write(data);
        }
        Show.values(file.size(), Arrays.hashCode(file.toByteArray()));
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(file.toByteArray()))) {
            byte[] back = new byte[data.length];
            Show.flags(in.readNBytes(back, 0, back.length) == data.length, in.read() < 0, Arrays.equals(back, data));
        }
    }

    public static void main(String[] args) throws IOException {
        byte[] data = sample(1500, 12);
        byte[] dictionary = Arrays.copyOfRange(data, 500, 900);
        Inflater inflater = new Inflater();
        unpack(inflater, pack(new Deflater(0), data, Deflater.NO_FLUSH), 50, null);
        unpack(inflater, pack(new Deflater(1), data, Deflater.SYNC_FLUSH), 1, null);
        unpack(inflater, pack(new Deflater(4), sample(30, 5), Deflater.FULL_FLUSH), 3, null);
        Deflater primed = new Deflater(9);
        primed.setDictionary(dictionary);
        primed.setStrategy(Deflater.FILTERED);
        unpack(inflater, pack(primed, data, Deflater.NO_FLUSH), 2, dictionary);

        byte[] packed = pack(new Deflater(), sample(200, 8), Deflater.NO_FLUSH);
        for (int bit = 0; bit < 200; bit += 7) {
            packed[bit / 8] ^= (byte) (1 << bit % 8);
            unpack(inflater, packed, packed.length, null);
            packed[bit / 8] ^= (byte) (1 << bit % 8);
        }
        inflater.end();
        // Long enough for the window to slide.
        gzip(sample(67_000, 3000));
    }
}
