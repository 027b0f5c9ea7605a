import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.zip.Checksum;
import org.apache.commons.codec.StringEncoder;
import org.apache.commons.codec.binary.*;
import org.apache.commons.codec.digest.*;
import org.apache.commons.codec.language.*;
import org.apache.commons.codec.net.*;

/** Apache Commons Codec. */
public class UsesCodec {
    private static final String TEXT = "Grüße, 世界! The quick brown fox jumps over the lazy dog.";
    private static final byte[] BYTES = TEXT.getBytes(UTF_8);

    public static void main(String[] arguments) throws Exception {
        binary();
        streams();
        net();
        digests();
        phonetics();
    }

    static void binary() throws Exception {
        for (BaseNCodec codec : List.of(new Base64(), new Base64(20), new Base64(true), new Base32(),
                new Base32(true), new Base16())) {
            String encoded = codec.encodeAsString(BYTES);
            Print.values(encoded, StringUtils.newStringUtf8(codec.decode(encoded)));
        }
        Print.values(Base64.encodeBase64URLSafeString(BYTES), Base64.isBase64("a*b"));
        Print.values(Hex.encodeHexString(BYTES), Hex.decodeHex("CAFEbabe"));
        Print.values(BinaryCodec.toAsciiString(new byte[] {5, -3}), StringUtils.getBytesUtf16Be("é世"));
        Print.failure(() -> Hex.decodeHex("abc"));
        Print.failure(() -> Hex.decodeHex("zz"));
    }

    static void streams() throws Exception {
        ByteArrayOutputStream sink = new ByteArrayOutputStream();
        try (OutputStream out = new Base64OutputStream(sink)) {
            out.write(BYTES);
        }
        byte[] back = new Base64InputStream(new ByteArrayInputStream(sink.toByteArray())).readAllBytes();
        Print.values(sink.toString("US-ASCII"), new String(back, UTF_8));
    }

    static void net() throws Exception {
        for (StringEncoder codec : List.of(new URLCodec(), new QuotedPrintableCodec(), new BCodec(), new QCodec())) {
            Print.values(codec.encode(TEXT));
        }
        Print.values(new URLCodec().decode("a+b%C3%A9"), new BCodec().decode("=?ISO-8859-1?B?Y2Fm6Q==?="));
        Print.values(new PercentCodec().encode("é%".getBytes(UTF_8)));
        Print.failure(() -> new URLCodec().decode("%4"));
    }

    static void digests() {
        Print.values(MurmurHash2.hash32(TEXT), MurmurHash2.hash64(TEXT));
        Print.values(MurmurHash3.hash32x86(BYTES), MurmurHash3.hash128x64(BYTES));
        for (Checksum sum : List.of(new XXHash32(7), new PureJavaCrc32(), new PureJavaCrc32C())) {
            sum.update(BYTES, 0, BYTES.length);
            Print.values(sum.getValue());
        }
        Print.values(UnixCrypt.crypt("secret", "xx"), Md5Crypt.apr1Crypt("secret", "salt"));
        Print.values(DigestUtils.md5Hex(TEXT), DigestUtils.sha1Hex(TEXT), DigestUtils.sha256Hex(TEXT));
        for (String algorithm : MessageDigestAlgorithms.values()) {
            Print.values(algorithm, new DigestUtils(algorithm).digestAsHex(TEXT.repeat(5)));
        }
        Print.values(new DigestUtils("sha1").digestAsHex(""), DigestUtils.getSha256Digest().getDigestLength());
        Print.failure(() -> DigestUtils.getDigest("SHA-7"));
    }

    static void phonetics() throws Exception {
        for (StringEncoder code : List.of(new Soundex(), new RefinedSoundex(), new Metaphone(), new DoubleMetaphone(),
                new Caverphone2(), new ColognePhonetic(), new Nysiis(), new MatchRatingApproachEncoder())) {
            Print.values(code.encode("Thompson"), code.encode("Schwarzenegger"), code.encode("Knight"));
        }
    }
}
