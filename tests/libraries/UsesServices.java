import java.io.*;
import java.security.Security;
import java.time.Instant;
import java.util.Locale;
import java.util.ResourceBundle;
import java.util.TimeZone;
import java.util.concurrent.atomic.*;
import java.util.logging.*;

/** What libraries ask of the JDK as they start: loggers, bundles, security properties and field updaters. */
public class UsesServices {
    /** Commons Math has these in French alone. */
    private static final String MESSAGES = "assets.org.apache.commons.math3.exception.util.LocalizedFormats";

    private static final class Cell {
        volatile int small;
        volatile long large;
        volatile Object any;
        volatile String text;
    }

    public static void main(String[] arguments) throws IOException {
        console();
        formats();
        handlers();
        configuration();
        bundles();
        properties();
        updaters();
    }

    static void console() {
        PrintStream standard = System.err;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setErr(new PrintStream(printed));
        Logger logger = Logger.getLogger("app.console");
        logger.fine("too fine to show");
        logger.log(Level.WARNING, "{0} is full", "the queue");
        System.setErr(standard);
        Print.values(printed.toString().replaceFirst("^\\w{3} \\d\\d, \\d{4} [\\d:]+ [AP]M", "TIME"));
    }

    static void formats() {
        LogRecord record = new LogRecord(Level.INFO, "ready");
        SimpleFormatter usual = new SimpleFormatter();
        System.setProperty("java.util.logging.SimpleFormatter.format", "%1$tF %1$tR [%4$s] %5$s");
        SimpleFormatter chosen = new SimpleFormatter();
        TimeZone.setDefault(TimeZone.getTimeZone("GMT+1"));
        for (int step = 0; step < 24; step++) {
            record.setInstant(Instant.EPOCH.plusSeconds(step * (30 * 86_400L + 3_607)));
            Print.values(usual.format(record), chosen.format(record));
        }
    }

    static void handlers() {
        Logger child = Logger.getLogger("app.net.link");
        Logger parent = Logger.getLogger("app.net");
        parent.setUseParentHandlers(false);
        parent.setLevel(Level.parse("FINE"));
        parent.addHandler(new StreamHandler() {
            @Override
            public void publish(LogRecord record) {
                Print.values(record.getLoggerName(), record.getLevel(), record.getSourceMethodName(),
                        record.getMessage(), record.getThrown());
            }
        });
        child.fine(() -> "up");
        child.finer("hidden");
        child.log(Level.SEVERE, "down", new IllegalStateException("no carrier"));
        Print.values(child.getParent() == parent, Logger.getAnonymousLogger().getParent().getLevel());
    }

    static void configuration() throws IOException {
        LogManager manager = LogManager.getLogManager();
        manager.readConfiguration(new ByteArrayInputStream("app.disk.level = FINER".getBytes()));
        Logger root = Logger.getLogger("");
        Print.values(Logger.getLogger("app.disk.a").isLoggable(Level.FINER), root.getHandlers().length);
        manager.readConfiguration();
        Print.values(Logger.getLogger("app.disk.a").isLoggable(Level.FINER), root.getHandlers()[0].getLevel());
    }

    static void bundles() {
        ResourceBundle french = ResourceBundle.getBundle(MESSAGES, new Locale("fr", "CA"));
        Print.values(french.getLocale(), french.getString("ZERO_DENOMINATOR"), french.keySet().size());
        Print.failure(() -> ResourceBundle.getBundle(MESSAGES, Locale.ENGLISH));
    }

    static void properties() {
        Security.setProperty("app.mode", " strict ");
        Print.values(Security.getProperty("app.mode"), Security.getProperty("app.unset"));
        Print.values(File.separatorChar, File.separator, File.pathSeparatorChar, File.pathSeparator);
    }

    @SuppressWarnings({"rawtypes", "unchecked"})
    static void updaters() {
        Cell cell = new Cell();
        AtomicIntegerFieldUpdater<Cell> small = AtomicIntegerFieldUpdater.newUpdater(Cell.class, "small");
        AtomicLongFieldUpdater<Cell> large = AtomicLongFieldUpdater.newUpdater(Cell.class, "large");
        AtomicReferenceFieldUpdater text = AtomicReferenceFieldUpdater.newUpdater(Cell.class, String.class, "text");
        AtomicReferenceFieldUpdater.newUpdater(Cell.class, Object.class, "any").lazySet(cell, 1.5);
        Print.values(small.incrementAndGet(cell), small.compareAndSet(cell, 0, 9), large.getAndAdd(cell, 1L << 40));
        Print.values(text.compareAndSet(cell, null, "a"), cell.small, cell.large, cell.text, cell.any);
        Print.failure(() -> text.get("no cell"));
        try {
            text.set(cell, 1);
        } catch (ClassCastException expected) {
            Print.values(cell.text);
        }
    }
}
