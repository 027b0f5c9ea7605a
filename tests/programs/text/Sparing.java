import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** Gives no sign of needing any of the JDK's optional parts. Its format comes from outside. */
public class Sparing {
    public static void main(String[] args) throws IOException {
        String[] words = args[0].split(",");
        System.out.println(String.format(words[0], 1234567L) + words[1].split("\\s+").length);
        System.out.println(words[1].toUpperCase().getBytes(StandardCharsets.UTF_8).length);
        System.out.println(Integer.toHexString(Sparing.class.getResourceAsStream("Sparing.class").read()));
    }
}
