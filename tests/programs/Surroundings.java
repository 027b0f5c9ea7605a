import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.ByteOrder;
import java.util.Random;
import java.util.SplittableRandom;

/** What a program gets from its process: interned strings, properties, streams, clocks and seeds. */
public class Surroundings {
    private static final ByteOrder EARLY_ORDER = ByteOrder.nativeOrder();
    private static final double EARLY_SINE = Math.sin(0.76037236632381);

    /** It must see what main has set. */
    private static final class Late {
        static final int LEVEL = Integer.getInteger("surroundings.level", -1);
        static final PrintStream OUT = System.out;
    }

    private static void streams() throws Exception {
        PrintStream out = System.out;
        InputStream in = System.in;
        ByteArrayOutputStream caught = new ByteArrayOutputStream();
        System.setOut(new PrintStream(caught, true));
        System.setIn(new ByteArrayInputStream(new byte[] {42}));
        System.setProperty("surroundings.level", "0x10");
        Late.OUT.print(System.in.read() + Late.LEVEL);
        System.setOut(out);
        System.setIn(in);
        System.out.println(caught + " " + System.clearProperty("surroundings.level") + System.getProperty("no", "!"));
    }

    public static void main(String[] args) throws Exception {
        String made = new StringBuilder("sur").append(Opaque.of(73)).toString();
        Show.flags(made.intern() == made, new String(made).intern() == made, new String("sur").intern() == "sur",
                Surroundings.class.getName().substring(0, 12).intern() == "Surroundings");
        Show.flags(EARLY_ORDER == ByteOrder.nativeOrder(), EARLY_SINE == Math.sin(Opaque.of(0.76037236632381)));
        streams();
        long start = System.nanoTime();
        Thread.sleep(2);
        // The second of these is the start of 2020.
        Show.flags(System.nanoTime() - start >= 2_000_000, System.currentTimeMillis() > 1_577_836_800_000L,
                new Random().nextLong() != new Random().nextLong(), Math.random() < 1,
                new SplittableRandom().nextLong() != new SplittableRandom().nextLong(),
                System.lineSeparator().equals(System.getProperty("line.separator")));
    }
}
