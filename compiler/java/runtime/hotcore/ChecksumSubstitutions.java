package hotcore;

/** The checksums that the JDK takes from zlib. */
final class ChecksumSubstitutions {
    private static final String CRC32 = "java.util.zip.CRC32";
    private static final String ADLER32 = "java.util.zip.Adler32";
    private static final int ADLER_MODULUS = 65521;

    private ChecksumSubstitutions() {}

    @Substitute("java.util.zip.ZipUtils")
    static void loadLibrary() {
        // There is none to load.
    }

    @Substitute(CRC32)
    static int update(int crc, int octet) {
        return Crc.update(crc, octet);
    }

    @Substitute(CRC32)
    static int updateBytes0(int crc, byte[] bytes, int start, int length) {
        return Crc.update(crc, bytes, start, length);
    }

    /** As RFC 1950 has it. */
    @Substitute(value = ADLER32, method = "update")
    static int adler(int sums, int octet) {
        int low = ((sums & 0xffff) + (octet & 0xff)) % ADLER_MODULUS;
        return ((sums >>> Short.SIZE) + low) % ADLER_MODULUS << Short.SIZE | low;
    }

    @Substitute(value = ADLER32, method = "updateBytes")
    static int adler(int sums, byte[] bytes, int start, int length) {
        for (int at = start; at < start + length; at++) {
            sums = adler(sums, bytes[at]);
        }
        return sums;
    }
}
