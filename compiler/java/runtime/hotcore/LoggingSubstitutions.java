package hotcore;

import java.lang.ref.ReferenceQueue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.ResourceBundle;
import java.util.logging.ConsoleHandler;
import java.util.logging.Filter;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/** Frees the JDK's own {@code java.util.logging} from modules, class loaders, its file and its thread. */
final class LoggingSubstitutions {
    private static final String PACKAGE = "java.util.logging.";
    private static final String LOGGER = PACKAGE + "Logger";
    private static final String MANAGER = PACKAGE + "LogManager";
    private static final String CLEANER = MANAGER + "$Cleaner";
    private static final String KNOWN_LEVEL = PACKAGE + "Level$KnownLevel";
    private static final String CONSOLE = PACKAGE + "ConsoleHandler";
    /** The manager's state in which the root logger makes its handlers when it first needs them. */
    private static final int HANDLERS_TO_LOAD = 3;

    private static final class Levels {
        @Substitute(KNOWN_LEVEL) static final Map<String, Object> nameToLevels = new HashMap<>();
        @Substitute(KNOWN_LEVEL) static final Map<Integer, Object> intToLevels = new HashMap<>();
        @Substitute(KNOWN_LEVEL) static final ReferenceQueue<Level> QUEUE = new ReferenceQueue<>();
        /** Levels of a program's own classes, which a JVM keeps as long as their loader. */
        static final List<Level> KEPT = new ArrayList<>();
    }

    private LoggingSubstitutions() {}

    @Alias(MANAGER) private static native boolean initializationDone(LogManager self);
    @Alias(MANAGER) private static native Properties props(LogManager self);
    @Alias(MANAGER) private static native void globalHandlersState(LogManager self, int state);
    @Alias(MANAGER) private static native String[] parseClassNames(LogManager self, String key);
    @Alias(PACKAGE + "LogRecord") private static native void needToInferCaller(LogRecord self, boolean isNeeded);

    @Substitute(value = KNOWN_LEVEL, method = "<clinit>")
    static void initialise() {
        // It would make the tables above, and one by class loader.
    }

    @Substitute(KNOWN_LEVEL)
    static void registerWithClassLoader(Level level) {
        Levels.KEPT.add(level);
    }

    @Substitute(PACKAGE + "Level")
    static String computeLocalizedLevelName(Level self, Locale locale) {
        return self.getName();
    }

    /** With the next two, this makes every logger the program's, and of no module. */
    @Substitute(value = "jdk.internal.reflect.Reflection", within = LOGGER)
    static Class<?> getCallerClass() {
        return Logger.class;
    }

    @Substitute(value = "java.lang.Class", within = {LOGGER, MANAGER})
    static Module getModule(Class<?> self) {
        return null;
    }

    @Substitute(value = "jdk.internal.logger.DefaultLoggerFinder", within = LOGGER)
    static boolean isSystem(Module module) {
        return false;
    }

    @Substitute(LOGGER)
    static ResourceBundle findResourceBundle(Logger self, String name, boolean usesCallersModule) {
        if (name != null) {
            throw Failures.outside("a logger that finds its resource bundle by name is outside the subset");
        }
        return null;
    }

    /** With the next, this leaves out the thread that closes the handlers when a JVM ends. */
    @Substitute(value = CLEANER, method = "<init>")
    static void construct(Object self, LogManager manager) {
        // It is never started.
    }

    @Substitute(value = "java.lang.Runtime", within = MANAGER)
    static void addShutdownHook(Runtime self, Thread hook) {
        // The same.
    }

    @Substitute("jdk.internal.logger.BootstrapLogger")
    static void redirectTemporaryLoggers() {
        // The JDK has logged nothing before.
    }

    /** Sets what a JDK's own file does: records from INFO up go to standard error. */
    @Substitute(MANAGER)
    static void readConfiguration(LogManager self) {
        if (System.getProperty(PACKAGE + "config.file", System.getProperty(PACKAGE + "config.class")) != null) {
            throw Failures.outside("a file or class that configures logging is outside the subset");
        }
        if (initializationDone(self)) {
            resetAll(self);
        }
        props(self).setProperty("handlers", CONSOLE);
        globalHandlersState(self, HANDLERS_TO_LOAD);
    }

    /** An optional part, like the next. */
    static void resetAll(LogManager manager) {
        manager.reset();
    }

    static Handler newConsoleHandler() {
        return new ConsoleHandler();
    }

    @Substitute(MANAGER)
    static List<Handler> createLoggerHandlers(LogManager self, String logger, String key) {
        List<Handler> handlers = new ArrayList<>();
        for (String name : parseClassNames(self, key)) {
            requireNamed(name.equals(CONSOLE));
            handlers.add(newConsoleHandler());
        }
        return handlers;
    }

    @Substitute(MANAGER)
    static Formatter getFormatterProperty(LogManager self, String key, Formatter fallback) {
        String name = self.getProperty(key);
        requireNamed(name == null || name.equals(PACKAGE + "SimpleFormatter"));
        return name == null ? fallback : new SimpleFormatter();
    }

    @Substitute(MANAGER)
    static Filter getFilterProperty(LogManager self, String key, Filter fallback) {
        requireNamed(self.getProperty(key) == null);
        return fallback;
    }

    /** The caller is the first frame outside this package that lies below a logger's. */
    @Substitute(PACKAGE + "LogRecord")
    static void inferCaller(LogRecord self) {
        needToInferCaller(self, false);
        boolean isBelowLogger = false;
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            isBelowLogger |= frame.getClassName().equals(LOGGER);
            if (isBelowLogger && !frame.getClassName().startsWith(PACKAGE)) {
                self.setSourceClassName(frame.getClassName());
                self.setSourceMethodName(frame.getMethodName());
                return;
            }
        }
    }

    private static void requireNamed(boolean isKnown) {
        if (!isKnown) {
            throw Failures.outside("a logging configuration can name no class but ConsoleHandler and SimpleFormatter");
        }
    }
}
