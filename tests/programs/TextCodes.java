import java.io.UnsupportedEncodingException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Casing, charsets, splitting and parsing, whose JDK code is in part substituted. */
public class TextCodes {
    private static final StringBuilder BUILT_EARLY = new StringBuilder("5 €");

    public static void main(String[] args) throws UnsupportedEncodingException {
        System.out.println(BUILT_EARLY.append(" Ω"));
        System.out.println("Straße".toUpperCase() + " " + "ΟΔΟΣ ΣΑ Σ İ".toLowerCase());
        Charset[] charsets = {StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII};
        for (Charset charset : charsets) {
            byte[] bytes = "hé€😀".getBytes(charset);
            System.out.println(Arrays.toString(bytes) + new String(bytes, charset));
        }
        System.out.println(new String("plain".getBytes()));
        System.out.println(new String("é".getBytes("utf8"), "latin1") + Charset.forName("ascii"));
        for (String name : new String[] {"utf_16le", "UTF-32", "windows-1251", "nameless"}) {
            if (Charset.isSupported(name)) {
                byte[] bytes = "aЖ😀".getBytes(name);
                System.out.println(Charset.forName(name) + Arrays.toString(bytes) + new String(bytes, name));
            }
        }
        System.out.println(Arrays.toString("a, b,c, , ".split(", ")) + Arrays.toString("a...b".split("\\.\\.")));
        System.out.println(Arrays.toString("a-b/c".split("\\-")));
        ByteBuffer packet = ByteBuffer.allocate(16).putInt(0x010203f4).putShort((short) -2).putChar('€').putLong(-7);
        packet.flip().order(ByteOrder.LITTLE_ENDIAN);
        Show.values(packet.getInt(), packet.getShort(), packet.getChar(), packet.getLong(), packet.get(3));
        for (String text : new String[] {"", "a", ",", ",a,,b,,"}) {
            for (int limit = -1; limit < 4; limit++) {
                String[] parts = text.split(",", limit);
                System.out.println(parts.length + Arrays.toString(parts));
            }
        }
        System.out.println("1.5e3|2".split("\\|")[0].split("\\.").length + " " + Double.parseDouble("1.5e3"));
        try {
            Character.toChars(Opaque.of(0xabcdef));
        } catch (IllegalArgumentException invalid) {
            System.out.println(invalid);
        }
    }
}
